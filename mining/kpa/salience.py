"""Review coverage and matches per review (paper sections 3 and 8.1)."""

from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple


class Tally(NamedTuple):
    """One business's counts."""

    reviews: int
    matched_reviews: int
    matches: int
    """A review counts once for each key point that it makes."""


def review_coverage(tallies: Iterable[Tally]) -> float:
    """The share of reviews with a match, averaged over businesses."""
    return fmean(tally.matched_reviews / tally.reviews for tally in tallies)


def matches_per_review(tallies: Iterable[Tally]) -> float:
    """The key points that a review makes, averaged within and then over businesses."""
    return fmean(tally.matches / tally.reviews for tally in tallies)
