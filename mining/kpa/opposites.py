"""Pairing each positive key point with the negative one that is about the same thing."""

import numpy as np
from numpy.typing import NDArray

# Opposites differ in sentiment, so even true pairs have a modest cosine. Unrelated key points of
# opposite polarity lie near 0.05.
CLOSE_ENOUGH = 0.28


def pair(positive: NDArray[np.floating], negative: NDArray[np.floating]) -> list[tuple[int, int]]:
    """The rows of two sets of unit vectors that are each other's nearest, and near enough."""
    if not len(positive) or not len(negative):
        return []
    cosines = positive.astype(np.float32) @ negative.astype(np.float32).T
    nearest_positive = cosines.argmax(axis=0)
    return [
        (row, column)
        for row, column in enumerate(cosines.argmax(axis=1).tolist())
        if nearest_positive[column] == row and cosines[row, column] >= CLOSE_ENOUGH
    ]
