"""Long lists for a paginator."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from mining.kpa.ledger import Column

T = TypeVar("T")


@dataclass(frozen=True)
class Paged(Generic[T]):
    """Only the slice that is asked for gets loaded."""

    keys: Column
    load: Callable[[Column], list[T]]

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, span: slice) -> list[T]:
        return self.load(self.keys[span])

    def __iter__(self) -> Iterator[T]:
        return iter(self[:])
