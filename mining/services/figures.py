"""A share with its interval, and with the way to the sentences that it counts."""

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mining.kpa import proportions
from mining.services.filters import Filters
from mining.services.selections import Topic


class Figure(NamedTuple):
    topic: Topic
    filters: Filters
    reviews: int
    base: int
    low: float
    high: float

    @property
    def share(self) -> float:
        return self.reviews / self.base if self.base else 0.0

    @property
    def query(self) -> str:
        """Asks for exactly the reviews that it counts."""
        return joined(self.topic.query, self.filters.query)


def of(
    topics: Sequence[Topic], filters: Sequence[Filters], counts: ArrayLike, bases: ArrayLike
) -> list[Figure]:
    """One for each count. Any other argument may be a single one for them all."""
    counts, bases = (it.tolist() for it in np.broadcast_arrays(counts, bases))
    low, high = (it.tolist() for it in proportions.interval(counts, bases))
    each = (it if len(it) != 1 else cycle(it) for it in (topics, filters))
    return list(map(Figure, *each, counts, bases, low, high))


def joined(*queries: str) -> str:
    return "&".join(filter(None, queries))
