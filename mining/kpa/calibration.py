"""Thresholds from held-out scores, and what each one gives."""

from math import floor
from typing import NamedTuple

import numpy as np

from mining.kpa.comparison import cuts
from mining.kpa.matching import Indices
from mining.kpa.metrics import Floats, Labels, wilson_interval

# A point is usually made in several ways, so losing a good wording costs less than keeping a bad.
QUALITY_RECALL = 0.7
# The share of good key points that the argument quality filter lets through.
ARGUMENT_QUALITY_RECALL = 0.98
# A precision is never claimed from fewer labelled pairs than this.
MIN_SUPPORT = 20


class Cut(NamedTuple):
    """A threshold, and how the labelled items that reach it turned out."""

    threshold: float
    precision: float
    low: float
    high: float
    recall: float
    labels: int


def at_threshold(scores: Floats, correct: Labels, weights: Indices, threshold: float) -> Cut:
    kept = scores >= threshold
    hits, counted = int(weights[kept & correct].sum()), weights[kept]
    precision = hits / max(int(counted.sum()), 1)
    # Kish's effective size: an item drawn five times is still one piece of evidence.
    size = round(int(counted.sum()) ** 2 / max(int((counted**2).sum()), 1))
    low, high = wilson_interval(round(precision * size), size) if size else (0, 1)
    recall = hits / max(int(weights[correct].sum()), 1)
    figures = (round(float(np.clip(it, 0, 1)), 4) for it in (precision, low, high, recall))
    precision, low, high, recall = figures
    return Cut(threshold, precision, low, high, recall, int(kept.sum()))


def for_precision(
    scores: Floats, correct: Labels, weights: Indices, precision: float, lowest: float = 0
) -> Cut | None:
    """The lowest threshold with this precision. Below `lowest` nothing was sampled."""
    for threshold in np.unique(_rounded_down(scores).clip(min=lowest)).tolist():
        kept = scores >= threshold
        if kept.sum() < MIN_SUPPORT:
            break
        if weights[kept & correct].sum() / weights[kept].sum() >= precision:
            return at_threshold(scores, correct, weights, threshold)
    return None


def for_quality(scores: Floats, correct: Labels, weights: Indices) -> Cut:
    """Keeps `QUALITY_RECALL` of the good sentences, and more where that costs no precision."""
    ranked, hits, kept = cuts(scores, correct, weights)
    first = int(np.argmax(hits >= QUALITY_RECALL * hits[-1]))
    last = np.flatnonzero(hits * kept[first] >= hits[first] * kept)[-1]
    # Halfway to the next score, since the final model's scores differ a little from the folds'.
    halfway = (float(ranked[last]) + float(np.append(ranked, 0)[last + 1])) / 2
    return at_threshold(scores, correct, weights, floor(halfway * 1e6) / 1e6)


def _rounded_down(scores: Floats) -> Floats:
    return np.floor(scores.astype(np.float64) * 1e4 + 1e-3) / 1e4
