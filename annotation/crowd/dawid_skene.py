"""Dawid and Skene (1979): true answers and each annotator's confusions, fitted together by EM.

M step: prior[k] ∝ Σ_i T[i, k]        confusion[a, l, k] ∝ Σ_{i: a answered l} T[i, k]
E step: T[i, k] ∝ prior[k] · Π_a confusion[a, a's answer to i, k]
"""

from collections.abc import Hashable, Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from annotation.crowd.kappa import encode

Item = TypeVar("Item", bound=Hashable)

MAX_ROUNDS = 200
TOLERANCE = 1e-5
# Keeps one unseen confusion from ruling an answer out for good.
SMOOTHING = 0.01


def dawid_skene(rows: Iterable[tuple[Item, Hashable, str]]) -> dict[Item, dict[str, float]]:
    """Each item's probability of each answer, from rows of (item, annotator, answer)."""
    judgments = list(rows)
    if not judgments:
        return {}
    items, item = encode(row[0] for row in judgments)
    annotators, annotator = encode(row[1] for row in judgments)
    answers, answer = encode(row[2] for row in judgments)
    size = len(answers)
    said = annotator * size + answer
    truth = _sums(item, np.eye(size)[answer], len(items))
    truth /= truth.sum(1, keepdims=True)
    for _ in range(MAX_ROUNDS):
        counts = _sums(said, truth[item], len(annotators) * size).reshape(-1, size, size)
        counts += SMOOTHING
        confusion = np.log(counts / counts.sum(1, keepdims=True)).reshape(-1, size)
        logs = np.log(truth.sum(0) + SMOOTHING) + _sums(item, confusion[said], len(items))
        before, truth = truth, np.exp(logs - logs.max(1, keepdims=True))
        truth /= truth.sum(1, keepdims=True)
        if np.abs(truth - before).max() < TOLERANCE:
            break
    shares = (dict(zip(answers, row, strict=True)) for row in truth.tolist())
    return dict(zip(items, shares, strict=True))


def _sums(groups: NDArray[np.int64], rows: NDArray[np.float64], count: int) -> NDArray[np.float64]:
    return np.column_stack([np.bincount(groups, column, count) for column in rows.T])
