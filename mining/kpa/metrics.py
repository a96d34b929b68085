"""Precision measures, and the rules that turn labelled scores into thresholds."""

from math import sqrt

import numpy as np
from numpy.typing import NDArray

from mining.kpa.polarity import OPINIONS, of_scores

Floats = NDArray[np.floating]
Labels = NDArray[np.bool_]

MATCH_PRECISION = 0.85
SENTIMENT_RECALL = 0.7


def threshold_for_precision(scores: Floats, correct: Labels, precision: float) -> float:
    """The lowest threshold at which the pairs that reach it have this precision."""
    order = np.argsort(-scores, kind="stable")
    ranked = scores[order]
    reached = np.cumsum(correct[order]) / np.arange(1, len(order) + 1) >= precision
    # A threshold cannot separate equal scores, so only the last of them is a possible cut.
    cuts = np.flatnonzero(reached & np.append(ranked[1:] < ranked[:-1], True))
    if not len(cuts):
        raise ValueError(f"No threshold reaches precision {precision}.")
    return float(ranked[cuts[-1]])


def threshold_for_recall(scores: Floats, correct: Labels, recall: float) -> float:
    """The highest threshold that keeps this share of the correct items."""
    ranked = np.sort(scores[correct])[::-1]
    return float(ranked[int(np.ceil(recall * len(ranked))) - 1])


def sentiment_threshold(scores: Floats, polarities: NDArray[np.int8]) -> float:
    """The paper's t_s: the best mean precision with enough recall for both polarities."""
    options = []
    for threshold in np.arange(1, 1000) / 1000:
        predicted = of_scores(scores, threshold)
        measured = [precision_recall(predicted == side, polarities == side) for side in OPINIONS]
        if min(recall for _, recall in measured) >= SENTIMENT_RECALL:
            options.append((sum(precision for precision, _ in measured), -threshold))
    if not options:
        raise ValueError(f"No threshold reaches recall {SENTIMENT_RECALL} for both polarities.")
    return float(-max(options)[1])


def precision_recall(predicted: Labels, correct: Labels) -> tuple[float, float]:
    hits = int((predicted & correct).sum())
    return hits / max(int(predicted.sum()), 1), hits / max(int(correct.sum()), 1)


def wilson_interval(hits: int, total: int, z: float = 1.96) -> tuple[float, float]:
    """The 95% interval of a share."""
    centre = (hits + z * z / 2) / (total + z * z)
    half = z * sqrt(hits * (total - hits) / total + z * z / 4) / (total + z * z)
    return centre - half, centre + half
