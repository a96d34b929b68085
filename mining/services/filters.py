"""Which reviews a view is about, and the query string that says so. Pages and the API share it."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urlencode

from django.http import QueryDict

from mining.errors import InputError
from mining.kpa.periods import Period

T = TypeVar("T")

NAMES = ("from", "to", "stars", "business", "region", "not_business", "not_region", "bare")
COLUMN = "column."
STARS = (1, 2, 3, 4, 5)
MOST_VALUES = 200


@dataclass(frozen=True)
class Filters:
    """Values of one kind widen the choice, and different kinds narrow it."""

    since: date | None = None
    until: date | None = None
    stars: tuple[int, ...] = ()
    businesses: tuple[int, ...] = ()
    regions: tuple[str, ...] = ()
    not_businesses: tuple[int, ...] = ()
    not_regions: tuple[str, ...] = ()
    columns: tuple[tuple[str, tuple[str, ...]], ...] = ()
    without_bare: bool = False
    problems: tuple[str, ...] = field(default=(), compare=False)
    """What could not be read, and so does not apply."""

    def __bool__(self) -> bool:
        return bool(self.query)

    @cached_property
    def query(self) -> str:
        return urlencode(list(self.pairs()))

    def pairs(self) -> Iterator[tuple[str, object]]:
        lists: dict[str, Collection[object]] = {
            "from": [self.since] if self.since else [],
            "to": [self.until] if self.until else [],
            "stars": self.stars,
            "business": self.businesses,
            "region": self.regions,
            "not_business": self.not_businesses,
            "not_region": self.not_regions,
            **{COLUMN + name: values for name, values in self.columns},
            "bare": ["out"] if self.without_bare else [],
        }
        return ((name, value) for name, values in lists.items() for value in values)

    def during(self, period: Period) -> "Filters":
        since, until = max(period.since, self.since or date.min), self.until or date.max
        return replace(self, since=since, until=min(period.until, until))

    def checked(self) -> "Filters":
        """For a file, a link or the API, where nobody would see that a filter was ignored."""
        if self.problems:
            raise InputError(" ".join(self.problems))
        return self


NONE = Filters()


def parse(query: QueryDict, kept_columns: Collection[str]) -> Filters:
    problems: list[str] = []

    def read(name: str, convert: Callable[[str], T], wanted: str) -> tuple[T, ...]:
        texts = [text for text in dict.fromkeys(query.getlist(name)) if text]
        try:
            if len(texts) <= MOST_VALUES:
                return tuple(map(convert, texts))
            problems.append(f"“{name}” takes at most {MOST_VALUES} values.")
        except ValueError:
            problems.append(f"“{name}” takes {wanted}.")
        return ()

    days = [read(name, date.fromisoformat, "a date such as 2024-05-31") for name in ("from", "to")]
    since, until = (it[-1] if it else None for it in days)
    if since and until and since > until:
        problems.append("The first date is after the last.")
        since = until = None
    columns = {
        name.removeprefix(COLUMN): read(name, str, "") for name in query if name.startswith(COLUMN)
    }
    problems += [f"No column “{it}” is kept here." for it in columns if it not in kept_columns]
    return Filters(
        since,
        until,
        tuple(sorted(read("stars", lambda it: _one_of(int(it), STARS), "1, 2, 3, 4 or 5"))),
        read("business", identifier, "a business’s id"),
        read("region", str, ""),
        read("not_business", identifier, "a business’s id"),
        read("not_region", str, ""),
        tuple((name, it) for name, it in columns.items() if it and name in kept_columns),
        bool(read("bare", lambda it: _one_of(it, ["out"]), "“out”")),
        tuple(problems),
    )


def identifier(text: str) -> int:
    """An id. One too large for the database names nothing, as 0 does."""
    return number if 0 < (number := int(text)) < 2**63 else 0


def option(query: QueryDict, name: str, choices: Collection[str], default: Any = None) -> Any:
    chosen = query.get(name)
    if chosen and chosen not in choices:
        raise InputError(f"“{name}” takes one of: {', '.join(choices)}.")
    return chosen or default


def _one_of(value: T, choices: Collection[T]) -> T:
    if value not in choices:
        raise ValueError(value)
    return value
