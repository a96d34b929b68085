"""A second, slower opinion on the pairs that the vectors shortlist."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from mining.kpa.matching import Encoded, Indices, Matcher, Scores
from mining.neural.heads import TwoTowerMatcher

_ROWS = 2048


class PairScorer(Protocol):
    @property
    def key(self) -> str:
        """Changes whenever a score could."""

    def logits(self, sentences: Sequence[str], key_points: Sequence[str]) -> Scores:
        """The log odds that each sentence makes the key point in the same place."""


@dataclass(frozen=True)
class Blend:
    """Which pairs are rescored, and how the two opinions add up.

    All of it is in the vectors' log odds, so one threshold serves both kinds of pair, and the
    editor's previews of new wordings, which use the vectors alone, stay on the same scale.
    """

    vector: float
    pair: float
    offset: float
    shortlist: int = 2
    """Of each sentence's key points, only so many of the best."""
    doubtful: tuple[float, float] = (-1e9, 1e9)
    """Outside these, the vectors are trusted. A sentence with a sure match is not rescored."""


@dataclass(frozen=True)
class RescoringMatcher:
    vectors: TwoTowerMatcher
    scorer: PairScorer
    blend: Blend

    @property
    def threshold(self) -> float:
        return self.vectors.threshold

    def scores(self, sentences: Encoded, key_points: Encoded) -> Scores:
        return self.calibrated(self._products(sentences, key_points))

    def paired_scores(self, sentences: Encoded, key_points: Encoded) -> Scores:
        """Every pair is rescored, since there is no shortlist to make."""
        products = self.vectors.paired_products(sentences, key_points)
        return self.calibrated(self._blended(sentences.texts, key_points.texts, products))

    def best(self, sentences: Encoded, key_points: Encoded) -> tuple[Indices, Scores]:
        chosen, logits = np.empty(len(sentences), np.int64), np.empty(len(sentences), np.float32)
        for start in range(0, len(sentences), _ROWS):
            rows = np.arange(start, min(start + _ROWS, len(sentences)))
            block = self._products(sentences.take(rows), key_points)
            chosen[rows], logits[rows] = block.argmax(axis=1), block.max(axis=1)
        return chosen, self.calibrated(logits)

    def sentence_side(self, vectors: NDArray[np.float16]) -> Scores:
        return self.vectors.sentence_side(vectors)

    def key_point_side(self, vectors: NDArray[np.float16]) -> Scores:
        return self.vectors.key_point_side(vectors)

    def calibrated(self, products: Scores) -> Scores:
        return self.vectors.calibrated(products)

    def rescored(
        self, sentences: Sequence[str], key_points: Sequence[str], products: Scores
    ) -> Scores:
        if not products.size:
            return products
        low, high = self.blend.doubtful
        best = np.argsort(-products, axis=1, kind="stable")[:, : self.blend.shortlist]
        ranked = np.take_along_axis(products, best, axis=1)
        rows, places = np.nonzero((ranked >= low) & (ranked[:, :1] < high))
        columns = best[rows, places]
        blended = self._blended(
            [sentences[row] for row in rows.tolist()],
            [key_points[column] for column in columns.tolist()],
            products[rows, columns],
        )
        # A key point that missed the shortlist must not win because those on it were marked down.
        ceiling = np.full(len(products), np.inf, np.float32)
        np.minimum.at(ceiling, rows, np.nextafter(blended, -np.inf))
        result: Scores = np.minimum(products, ceiling[:, None])
        result[rows, columns] = blended
        return result

    def _products(self, sentences: Encoded, key_points: Encoded) -> Scores:
        products = self.sentence_side(sentences.vectors) @ self.key_point_side(key_points.vectors).T
        return self.rescored(sentences.texts, key_points.texts, products)

    def _blended(self, sentences: list[str], key_points: list[str], products: Scores) -> Scores:
        if not sentences:
            return products
        blend, logits = self.blend, self.scorer.logits(sentences, key_points)
        return np.asarray(blend.vector * products + blend.pair * logits + blend.offset, np.float32)


def as_matched(matcher: Matcher, sentences: Encoded, key_points: Encoded) -> Scores:
    """Each pair's score as a summary would have it, where only doubtful pairs are rescored."""
    if not isinstance(matcher, RescoringMatcher):
        return matcher.paired_scores(sentences, key_points)
    products = matcher.vectors.paired_products(sentences, key_points)
    low, high = matcher.blend.doubtful
    rows = np.flatnonzero((products >= low) & (products < high))
    scores = matcher.calibrated(products)
    scores[rows] = matcher.paired_scores(sentences.take(rows), key_points.take(rows))
    return scores
