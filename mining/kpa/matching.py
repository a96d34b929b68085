"""What the method needs of a matching model, and the matching of sentences to key points."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from mining.kpa.polarity import OPINIONS

Scores = NDArray[np.float32]
Indices = NDArray[np.int64]

NO_MATCH = -1


@dataclass(frozen=True)
class Encoded:
    """Texts with their vectors, row for row."""

    texts: list[str]
    vectors: NDArray[np.float16]

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: NDArray[np.integer[Any]] | list[int]) -> "Encoded":
        return Encoded([self.texts[row] for row in rows], self.vectors[rows])


class Matcher(Protocol):
    """Scores from 0 to 1 for "this sentence makes this key point". The order of the two matters."""

    @property
    def threshold(self) -> float:
        """The lowest score that counts as a match, calibrated for this model."""

    def scores(self, sentences: Encoded, key_points: Encoded) -> Scores:
        """Every sentence (rows) against every key point (columns)."""

    def paired_scores(self, sentences: Encoded, key_points: Encoded) -> Scores:
        """Each sentence against the key point in the same row."""

    def best(self, sentences: Encoded, key_points: Encoded) -> tuple[Indices, Scores]:
        """Each sentence's best key point and its score, whether or not it is a match."""


def match(
    matcher: Matcher,
    sentences: Encoded,
    polarities: NDArray[np.int8],
    key_points: Encoded,
    key_point_polarities: NDArray[np.int8],
) -> tuple[Indices, Scores]:
    """Each sentence's key point, or NO_MATCH, and the score of its best one of equal polarity."""
    chosen = np.full(len(sentences), NO_MATCH)
    scores = np.zeros(len(sentences), np.float32)
    for polarity in OPINIONS:
        rows = np.flatnonzero(polarities == polarity)
        columns = np.flatnonzero(key_point_polarities == polarity)
        if len(rows) and len(columns):
            best, scores[rows] = matcher.best(sentences.take(rows), key_points.take(columns))
            chosen[rows] = np.where(scores[rows] >= matcher.threshold, columns[best], NO_MATCH)
    return chosen, scores
