"""Labelled examples, and cross-validation on folds that no run can choose."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mining.kpa.matching import Indices, Scores
from mining.kpa.splits import position
from mining.kpa.wording import normalised

FOLDS = 4

Mask = NDArray[np.bool_]


class Labelled(NamedTuple):
    """A quality label of a sentence, or with `key_point` a match label of a pair."""

    text: str
    key_point: str
    positive: bool
    source: str
    draws: int = 1
    """How often a random sample drew it. At 0 it was picked, and says nothing of precision."""

    @property
    def key(self) -> tuple[str, str]:
        return normalised(self.text), normalised(self.key_point)


def fold_of(sentence: str) -> int:
    """Fixed for good. Its spellings, and all pairs of one sentence, share a fold."""
    return int(position(f"fold {normalised(sentence)}") * FOLDS)


def folds_of(sentences: Sequence[str]) -> Indices:
    return np.array([fold_of(sentence) for sentence in sentences], np.int64)


def out_of_fold(folds: Indices, predict: Callable[[int, Mask, Mask], Scores]) -> Scores:
    """Each row's score from a model that never saw its fold.

    `predict(fold, training rows, held-out rows)` trains on the first and scores the second.
    """
    scores = np.zeros(len(folds), np.float32)
    for fold in np.unique(folds).tolist():
        held = folds == fold
        scores[held] = predict(fold, ~held, held)
    return scores
