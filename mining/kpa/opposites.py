"""Pairing each positive key point with the negative one that is about the same thing."""

import numpy as np
from numpy.typing import NDArray

# Even true pairs have a modest cosine. Unrelated key points lie near 0.
CLOSE_ENOUGH = 0.2
# The mean of a few key points is mostly their topics, so it counts as if there were more.
_PADDING = 3


def pair(positive: NDArray[np.floating], negative: NDArray[np.floating]) -> list[tuple[int, int]]:
    """The rows of two sets of vectors that are each other's nearest, and near enough."""
    if not len(positive) or not len(negative):
        return []
    cosines = _topics(positive) @ _topics(negative).T
    nearest_positive = cosines.argmax(axis=0)
    return [
        (row, column)
        for row, column in enumerate(cosines.argmax(axis=1).tolist())
        if nearest_positive[column] == row and cosines[row, column] >= CLOSE_ENOUGH
    ]


def _topics(vectors: NDArray[np.floating]) -> NDArray[np.floating]:
    """Unit vectors, less the sentiment that they all share."""
    unit = _unit(vectors.astype(np.float32))
    return _unit(unit - unit.sum(axis=0) / (len(unit) + _PADDING))


def _unit(vectors: NDArray[np.floating]) -> NDArray[np.floating]:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
