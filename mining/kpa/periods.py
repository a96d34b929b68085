"""Cutting time into windows that hold enough reviews, and that the dates can tell apart.

A month is a number, `12 * year + month - 1`. A review's span is 12 if only its year is known, and
else 1. Its month is then January.
"""

from calendar import month_abbr, monthrange
from datetime import date
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Whole = NDArray[np.integer[Any]]

WINDOWS = {"month": 1, "quarter": 3, "half-year": 6, "year": 12}
YEAR = 12
# The reviews that a window needs. With 30, a share is known to within 17 points at worst.
ENOUGH = 30
# More points than this make a chart noisier and no more informative.
MOST_WINDOWS = 36
# A few reviews known only by their year are left out, so as not to force years on all the others.
TOO_COARSE = 0.05


class Period(NamedTuple):
    """The months from `first` up to and including `last`."""

    first: int
    last: int

    @property
    def since(self) -> date:
        return _day(self.first)

    @property
    def until(self) -> date:
        start = _day(self.last)
        return start.replace(day=monthrange(start.year, start.month)[1])

    def holds(self, months: Whole, spans: Whole) -> NDArray[np.bool_]:
        return (months >= self.first) & (months + spans <= self.last + 1)

    def __str__(self) -> str:
        start, end = self.since, self.until
        if (start.month, end.month) == (1, YEAR):
            return str(end.year) if start.year == end.year else f"{start.year}–{end.year}"
        last = f"{month_abbr[end.month]} {end.year}"
        if self.first == self.last:
            return last
        if start.year == end.year:
            return f"{month_abbr[start.month]}–{last}"
        return f"{month_abbr[start.month]} {start.year} – {last}"


def month_of(day: date) -> int:
    return YEAR * day.year + day.month - 1


def widths(months: Whole, spans: Whole) -> list[int]:
    """The calendar windows that suit these reviews, narrowest first. A year is always offered.

    One suits if the dates are precise enough, and most reviews share theirs with ENOUGH.
    """
    found = []
    for width in _precise_enough(spans)[:-1]:
        sizes = np.bincount(months[spans <= width] // width)
        if 2 * sizes[sizes >= ENOUGH].sum() > sizes.sum():
            found.append(width)
    return [*found, YEAR]


def readable(suitable: list[int], months: Whole) -> int:
    """The narrowest of them that does not crowd a chart."""
    few = (it for it in suitable if np.count_nonzero(np.bincount(months // it)) <= MOST_WINDOWS)
    return next(few, YEAR)


def halves(windows: list[Period], sizes: list[int]) -> tuple[Period, Period] | None:
    """The earlier and the later windows, parted so that they hold about as many reviews."""
    if len(windows) < 2:
        return None
    cut = int(np.abs(np.cumsum(sizes)[:-1] - sum(sizes) / 2).argmin())
    first, middle, last = windows[0].first, windows[cut].last, windows[-1].last
    return Period(first, middle), Period(middle + 1, last)


def latest(
    months: Whole, spans: Whole, owners: Whole, end: int, narrowest: int = 1
) -> tuple[Period, Period]:
    """The period that ends with month `end` and the one before it, the earlier first.

    They are the shortest in which half of the owners each have ENOUGH reviews, or else a year.
    """
    # Older reviews are often dated more coarsely, and have no say in this.
    near = (months > end - 2 * YEAR) & (months <= end)
    months, spans, owners = months[near], spans[near], owners[near]
    everyone = np.bincount(owners, minlength=1)
    usable = _precise_enough(spans)
    if usable == [YEAR]:
        end += YEAR - 1 - end % YEAR
    for width in (it for it in usable if it >= narrowest):
        pair = Period(end - 2 * width + 1, end - width), Period(end - width + 1, end)
        sizes = [np.bincount(owners, it.holds(months, spans), len(everyone)) for it in pair]
        if 2 * np.count_nonzero(np.min(sizes, 0) >= ENOUGH) >= (np.count_nonzero(everyone) or 1):
            break
    return pair


def _precise_enough(spans: Whole) -> list[int]:
    coarse = np.count_nonzero(spans == YEAR) > TOO_COARSE * len(spans)
    return [YEAR] if coarse else list(WINDOWS.values())


def _day(month: int) -> date:
    year, within = divmod(max(month, YEAR), YEAR)
    return date(year, within + 1, 1)
