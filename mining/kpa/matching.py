"""What the method needs of a matching model, and the matching of sentences to key points."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]
Indices = NDArray[np.int64]

NO_MATCH = -1
# Mining merges two key points whose similarity reaches the threshold. From this share of it, the
# editor asks an analyst.
DUPLICATE_SHARE = 0.7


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

    def sentence_side(self, vectors: NDArray[np.float16]) -> Scores:
        """One row a sentence. It holds for any key point, so it can be kept."""

    def key_point_side(self, vectors: NDArray[np.float16]) -> Scores:
        """One row a key point."""

    def calibrated(self, products: Scores) -> Scores:
        """The scores for dot products of the two sides. A larger product never scores less."""

    def rescored(
        self, sentences: Sequence[str], key_points: Sequence[str], products: Scores
    ) -> Scores:
        """The dot products of these texts, corrected where a slower model reads the pair."""


def match(matcher: Matcher, products: Scores) -> tuple[Indices, Scores]:
    """For each sentence (row): its key point (column) or NO_MATCH, and the best one's score."""
    if not products.size:
        return np.full(len(products), NO_MATCH), np.zeros(len(products), np.float32)
    scores = matcher.calibrated(products.max(axis=1))
    return np.where(scores >= matcher.threshold, products.argmax(axis=1), NO_MATCH), scores
