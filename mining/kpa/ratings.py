"""The difference in stars between the reviews that make a key point and those that do not."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from mining.kpa.proportions import ALPHA, Floats

# With fewer reviews on either side, no difference is given.
FEWEST = 5


class Gap(NamedTuple):
    mean_with: float
    mean_without: float
    low: float
    high: float
    p: float

    @property
    def difference(self) -> float:
        return self.mean_with - self.mean_without


def gaps(stars: Floats, groups: Sequence[Floats]) -> list[Gap | None]:
    """Each group, a part of `stars`, against the rest of them, with Welch's 95% interval.

    No group is taken to vary less than all the reviews do. Otherwise five one-star reviews, having
    no variance, would give an interval of almost no width.
    """
    if len(stars) < 2 * FEWEST:
        return [None] * len(groups)
    whole, floor = _moments(stars), max(float(stars.var(ddof=1)), 1e-12)
    return [_gap(np.array([own, whole - own]), floor) for own in map(_moments, groups)]


def _moments(stars: Floats) -> Floats:
    return np.array([len(stars), stars.sum(), np.square(stars).sum()])


def _gap(sides: Floats, floor: float) -> Gap | None:
    n, total, squares = sides.T
    if n.min() < FEWEST:
        return None
    means = total / n
    spreads = np.maximum((squares - total * means) / (n - 1), floor) / n
    error, freedom = np.sqrt(spreads.sum()), spreads.sum() ** 2 / (spreads**2 / (n - 1)).sum()
    difference, half = means[0] - means[1], error * stdtrit(freedom, 1 - ALPHA / 2)
    p = 2 * stdtr(freedom, -abs(difference) / error)
    return Gap(*map(float, (*means, difference - half, difference + half, p)))
