"""Precision against coverage (paper section 8.1).

Coverage is counted over every sentence of the evaluated businesses. Precision is estimated from a
labelled random sample of their best matches. A score that reaches a threshold is a match.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mining.kpa.matching import NO_MATCH, Indices
from mining.kpa.metrics import Floats, Labels, wilson_interval

# A share of fewer pairs says next to nothing, so a curve ends there.
MIN_PAIRS = 20


class Share(NamedTuple):
    """So many of so many, with the 95% Wilson interval. Of none, the rest is None."""

    hits: int
    total: int
    value: float | None
    low: float | None
    high: float | None

    @classmethod
    def of(cls, hits: int, total: int) -> "Share":
        if not total:
            return cls(0, 0, None, None, None)
        low, high = wilson_interval(hits, total)
        return cls(hits, total, hits / total, max(low, 0), min(high, 1))


class Reach(NamedTuple):
    """How much is matched at one threshold. Both figures are averaged over businesses."""

    threshold: float
    review_coverage: float
    matches_per_review: float


class Point(NamedTuple):
    reach: Reach
    precision: Share


@dataclass(frozen=True)
class _Tail:
    """Weighted scores, and the weight of those that reach a threshold."""

    scores: NDArray[np.float64]
    """Falling."""
    sums: NDArray[np.float64]
    """The weight of the first 0, 1, 2, ... of them."""

    @classmethod
    def of_best(cls, groups: Indices, scores: Floats, weights: Floats) -> "_Tail":
        """Each group counts once, at its best score."""
        order = np.argsort(-scores, kind="stable")
        best = order[np.sort(np.unique(groups[order], return_index=True)[1])]
        return cls(scores[best].astype(float), np.r_[0, np.cumsum(weights[best])])

    def at(self, threshold: float) -> float:
        return float(self.sums[np.searchsorted(-self.scores, -threshold, side="right")])


class Coverage:
    """Review coverage and mean matches per review, at any threshold."""

    def __init__(
        self, businesses: ArrayLike, reviews: Indices, key_points: Indices, scores: Floats
    ) -> None:
        """`businesses` names the business of every review, also of those without a match.

        The rest have one row a sentence: its review as a place in `businesses`, its best key point
        or NO_MATCH, and that one's score.
        """
        _, owners, sizes = np.unique(businesses, return_inverse=True, return_counts=True)
        has = key_points != NO_MATCH
        reviews, key_points, scores = reviews[has], key_points[has], scores[has]
        weights = 1 / (len(sizes) * sizes[owners[reviews]])
        self._reviews = _Tail.of_best(reviews, scores, weights)
        self._matches = _Tail.of_best(key_points * len(owners) + reviews, scores, weights)

    def at(self, threshold: float) -> Reach:
        return Reach(threshold, self._reviews.at(threshold), self._matches.at(threshold))

    def threshold_for(self, review_coverage: float) -> float | None:
        """The highest threshold that covers this share of reviews, if any does."""
        place = np.searchsorted(self._reviews.sums[1:], review_coverage - 1e-9)
        return float(self._reviews.scores[place]) if place < len(self._reviews.scores) else None

    def steps(self, min_score: float, count: int = 50) -> list[Reach]:
        """From the highest threshold down to `min_score`, in even steps of matches."""
        scores = self._matches.scores[self._matches.scores >= min_score]
        if not len(scores):
            return []
        cuts = np.quantile(scores, np.linspace(0, 1, count, endpoint=False), method="lower")
        return [self.at(float(threshold)) for threshold in np.unique(cuts)[::-1]]


def precision_at(threshold: float, scores: Floats, correct: Labels) -> Share:
    """Of a labelled random sample, which must have been drawn from this threshold or below."""
    matched = correct[scores >= threshold]
    return Share.of(int(matched.sum()), len(matched))


def curve(steps: Sequence[Reach], scores: Floats, correct: Labels) -> list[Point]:
    """The paper's figure 2, at those steps that enough labelled pairs reach."""
    points = (Point(step, precision_at(step.threshold, scores, correct)) for step in steps)
    return [point for point in points if point.precision.total >= MIN_PAIRS]


def precision_per_key_point(key_points: ArrayLike, correct: Labels) -> float | None:
    """Precision averaged over key points, which one broad and easy key point cannot carry."""
    if not len(correct):
        return None
    groups = np.unique(key_points, return_inverse=True)[1]
    return float((np.bincount(groups, correct) / np.bincount(groups)).mean())
