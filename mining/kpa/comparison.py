"""Comparing two models' held-out scores on the same labels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mining.kpa.matching import Indices
from mining.kpa.metrics import Floats, Labels

RESAMPLES = 1000
CURVE_POINTS = 50
_AT_ONCE = 50


class Difference(NamedTuple):
    """A new model's average precision less the current one's, with its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def verdict(self) -> str:
        return "worse" if self.high < 0 else "better" if self.low > 0 else "unclear"


def average_precision(scores: Floats, correct: Labels, weights: Indices) -> float:
    """The area under the precision-recall curve, with each row counted `weights` times."""
    return float(_areas(scores, correct, weights[None])[0])


def curve(scores: Floats, correct: Labels, weights: Indices) -> list[tuple[float, float]]:
    """Recall and precision, where recall first reaches each of evenly spaced levels."""
    _, hits, kept = (column.ravel() for column in cuts(scores, correct, weights))
    levels = np.arange(1, CURVE_POINTS + 1) * hits[-1] / CURVE_POINTS
    return [
        (round(float(hits[at] / hits[-1]), 4), round(float(hits[at] / kept[at]), 4))
        for at in np.unique(np.searchsorted(hits, levels))
    ]


def paired_bootstrap(
    new: Floats, current: Floats, correct: Labels, weights: Indices, groups: Indices, seed: int
) -> Difference:
    """Both models meet the same resamples. Rows of one group are drawn together."""
    groups = np.unique(groups, return_inverse=True)[1]
    size, random = int(groups.max()) + 1, np.random.default_rng(seed)
    found = []
    for _ in range(RESAMPLES // _AT_ONCE):
        drawn = random.multinomial(size, np.full(size, 1 / size), _AT_ONCE)[:, groups] * weights
        found.append(_areas(new, correct, drawn) - _areas(current, correct, drawn))
    low, high = np.quantile(np.concatenate(found), (0.025, 0.975))
    value = average_precision(new, correct, weights) - average_precision(current, correct, weights)
    return Difference(*(round(float(number), 4) for number in (value, low, high)))


def cuts(scores: Floats, correct: Labels, weights: Indices) -> tuple[Floats, Indices, Indices]:
    """Each distinct score, falling, with the weight of the correct and of all that reach it."""
    order = np.argsort(-scores, kind="stable")
    ranked, ordered = scores[order], weights[..., order]
    last = np.append(ranked[1:] < ranked[:-1], True)
    hits, kept = (ordered * correct[order]).cumsum(axis=-1), ordered.cumsum(axis=-1)
    return ranked[last], hits[..., last], kept[..., last]


def _areas(scores: Floats, correct: Labels, weights: Indices) -> NDArray[np.float64]:
    """One for each row of `weights`."""
    _, hits, kept = cuts(scores, correct, weights)
    gained = np.diff(hits, axis=1, prepend=0)
    return np.asarray((gained * hits / kept.clip(min=1)).sum(axis=1) / hits[:, -1].clip(min=1))
