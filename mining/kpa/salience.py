"""Counting reviews: salience, review coverage and matches per review (paper sections 3 and 8.1)."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean


@dataclass
class Tally:
    """One business's counts."""

    reviews: int = 0
    matched_reviews: int = 0
    stars: list[float] = field(default_factory=list)
    key_points: Counter[int] = field(default_factory=Counter)

    def add(self, stars: float | None, key_points: Iterable[int]) -> int:
        """Count a review once for each key point that it makes, and say how many those are."""
        made = set(key_points)
        self.reviews += 1
        self.matched_reviews += bool(made)
        self.key_points.update(made)
        if stars is not None:
            self.stars.append(stars)
        return len(made)

    @property
    def mean_stars(self) -> float | None:
        return fmean(self.stars) if self.stars else None


def review_coverage(tallies: Iterable[Tally]) -> float:
    """The share of reviews with a match, averaged over businesses."""
    return fmean(tally.matched_reviews / tally.reviews for tally in tallies)


def matches_per_review(tallies: Iterable[Tally]) -> float:
    """The key points that a review makes, averaged within and then over businesses."""
    return fmean(tally.key_points.total() / tally.reviews for tally in tallies)
