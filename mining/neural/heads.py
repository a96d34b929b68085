"""Small models on top of the encoder's vectors, in NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from mining.kpa.matching import Encoded, Indices, Scores
from mining.neural.graph import Weights

SENTIMENTS = ("positive", "negative", "neutral")
VERDICTS = ("good", "invalid", "no_sentiment", "generic", "too_specific", "multiple_aspects")

_ROWS = 2048


def section(weights: Weights, name: str) -> Weights:
    """The weights under one prefix, without it."""
    prefix = f"{name}."
    return {
        key.removeprefix(prefix): value for key, value in weights.items() if key.startswith(prefix)
    }


def linear(weights: Weights, name: str, values: NDArray[np.floating]) -> Scores:
    return np.asarray(values, np.float32) @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]


def probabilities(weights: Weights, name: str, vectors: NDArray[np.floating]) -> Scores:
    return np.asarray(softmax(linear(weights, name, vectors), axis=1), np.float32)


@dataclass(frozen=True)
class TwoTowerMatcher:
    """A scaled cosine between two learnt views of the vectors, plus an offset for each side.

    The towers differ because "the waiter was rude" supports "poor service" and not the reverse.
    A score is still one dot product, so every sentence can meet every candidate.
    """

    weights: Weights
    threshold: float

    def scores(self, sentences: Encoded, key_points: Encoded) -> Scores:
        left, right = (
            self.sentence_side(sentences.vectors),
            self.key_point_side(key_points.vectors),
        )
        return self.calibrated(left @ right.T)

    def paired_scores(self, sentences: Encoded, key_points: Encoded) -> Scores:
        return self.calibrated(self.paired_products(sentences, key_points))

    def paired_products(self, sentences: Encoded, key_points: Encoded) -> Scores:
        left, right = (
            self.sentence_side(sentences.vectors),
            self.key_point_side(key_points.vectors),
        )
        return np.asarray((left * right).sum(axis=1))

    def best(self, sentences: Encoded, key_points: Encoded) -> tuple[Indices, Scores]:
        right = self.key_point_side(key_points.vectors)
        chosen, logits = np.empty(len(sentences), np.int64), np.empty(len(sentences), np.float32)
        for start in range(0, len(sentences), _ROWS):
            rows = slice(start, start + _ROWS)
            block = self.sentence_side(sentences.vectors[rows]) @ right.T
            chosen[rows], logits[rows] = block.argmax(axis=1), block.max(axis=1)
        return chosen, self.calibrated(logits)

    def sentence_side(self, vectors: NDArray[np.float16]) -> Scores:
        direction, offset = self._tower("sentence", vectors)
        return np.hstack([direction * self.weights["scale"], offset, np.ones_like(offset)])

    def key_point_side(self, vectors: NDArray[np.float16]) -> Scores:
        direction, offset = self._tower("key_point", vectors)
        return np.hstack([direction, np.ones_like(offset), offset])

    def calibrated(self, products: Scores) -> Scores:
        return np.asarray(expit(products))

    def rescored(
        self, sentences: Sequence[str], key_points: Sequence[str], products: Scores
    ) -> Scores:
        return products

    def _tower(self, side: str, vectors: NDArray[np.float16]) -> tuple[Scores, Scores]:
        hidden = np.maximum(linear(self.weights, f"{side}.hidden", vectors), 0)
        output = linear(self.weights, f"{side}.output", hidden)
        direction = vectors + output[:, :-1]
        return direction / np.linalg.norm(direction, axis=1, keepdims=True), output[:, -1:]
