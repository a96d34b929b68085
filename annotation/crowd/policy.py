"""Who gets which items, so that Annotator-κ is defined early.

κ needs several partners who each share `min_shared` items. Handing items out one by one scatters
people, so the order of items is cut into blocks, and a person is given a run from one block at a
time. All who hold a block are then partners.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

T = TypeVar("T")

BLOCKS_IN_VIEW = 6


@dataclass(frozen=True)
class Policy:
    batch_size: int
    check_share: float
    min_shared: int

    @property
    def run(self) -> int:
        """The most that one person holds at once, checks included."""
        return min(self.batch_size, 2 * self.min_shared)

    @property
    def block(self) -> int:
        return max(self.min_shared, self.run - round(self.run * self.check_share))

    @property
    def view(self) -> int:
        """How many of the earliest open items `choose` should be shown."""
        return BLOCKS_IN_VIEW * self.block

    def checks_due(self, done: int, count: int) -> int:
        """How many of the next `count` places in a batch go to checks. One is always real work."""
        due = round((done + count) * self.check_share) - round(done * self.check_share)
        return min(due, count - 1)

    def choose(self, open_items: Sequence[tuple[int, T]], count: int) -> list[T]:
        """Pick from (position, item) pairs, in order, that have room and are new to this person.

        The earliest block that can still make partners comes first. What dropouts left of other
        blocks fills the run up.
        """
        blocks = [
            [item for _, item in pairs]
            for _, pairs in groupby(open_items, lambda pair: pair[0] // self.block)
        ]
        if count >= self.min_shared:
            first = next((n for n, block in enumerate(blocks) if len(block) >= self.min_shared), 0)
            blocks = blocks[first : first + 1] + blocks[:first] + blocks[first + 1 :]
        return [item for block in blocks for item in block][:count]


def hide(checks: Sequence[T], items: Sequence[T], rng: random.Random) -> list[T]:
    """The items in their order, with the checks at unpredictable places among them."""
    mixed = list(items)
    for check in checks:
        mixed.insert(rng.randint(0, len(mixed)), check)
    return mixed
