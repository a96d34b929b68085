"""Polarity of reviews, from their stars, and of sentences, from sentiment scores."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

NEGATIVE_BELOW_STARS = 2.5
POSITIVE_ABOVE_STARS = 3.5

# The stars of a review this short may stand for the sentiment of its text (paper section 5).
SHORT_SENTENCES = 3
SHORT_TOKENS = 64


class Polarity(IntEnum):
    NEGATIVE = -1
    NEUTRAL = 0
    POSITIVE = 1

    @property
    def word(self) -> str:
        return self.name.lower()


OPINIONS = (Polarity.POSITIVE, Polarity.NEGATIVE)


def of_stars(stars: float) -> Polarity:
    return Polarity((stars > POSITIVE_ABOVE_STARS) - (stars < NEGATIVE_BELOW_STARS))


def of_scores(scores: NDArray[np.floating], threshold: float) -> NDArray[np.int8]:
    """Polarity of each (positive, negative) row: the stronger one, if it reaches the threshold."""
    stronger = np.where(scores[:, 0] >= scores[:, 1], Polarity.POSITIVE, Polarity.NEGATIVE)
    return np.where(scores.max(axis=1) >= threshold, stronger, Polarity.NEUTRAL).astype(np.int8)
