"""Teaching the matcher's towers what a slower teacher says of one domain's sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from mining.kpa.folds import Mask
from mining.kpa.matching import Encoded, Indices, Scores
from mining.neural.heads import TwoTowerMatcher

Towers = dict[str, NDArray[Any]]

# In log odds. Below it the teacher nearly always agrees that there is no match.
LOWEST = -2.0
OWN_PER_SENTENCE, OTHERS_PER_SENTENCE = 2, 1


class Side(NamedTuple):
    """One polarity's sentences, in random order, and its key points."""

    sentences: Encoded
    groups: Indices
    """Of each sentence: its business or its review, whichever is held out whole."""
    held: Mask
    key_points: Encoded
    own: int
    """So many of the key points are the domain's. The rest are other candidates."""


@dataclass(frozen=True)
class Lesson:
    """Pair i is row `rows[i]` of `sentences` with row `columns[i]` of `key_points`."""

    sentences: Encoded
    key_points: Encoded
    rows: Indices
    columns: Indices
    groups: Indices
    held: Mask

    def pairs(self, chosen: Mask) -> tuple[Encoded, Encoded]:
        return self.sentences.take(self.rows[chosen]), self.key_points.take(self.columns[chosen])


def lesson(sides: Sequence[Side], towers: TwoTowerMatcher, most: int) -> Lesson:
    """Each sentence's likeliest key points, for as many sentences as `most` pairs allow."""
    found = [_shortlist(side, towers) for side in sides]
    share = min(1, most / max(sum(len(it) for it in found), 1))
    pairs, start = [], np.zeros(2, np.int64)
    for side, own in zip(sides, found, strict=True):
        pairs.append(own[: int(share * len(own))] + start)
        start += len(side.sentences), len(side.key_points)
    rows, columns = np.concatenate(pairs).T
    return Lesson(
        _joined([side.sentences for side in sides]),
        _joined([side.key_points for side in sides]),
        rows,
        columns,
        np.concatenate([side.groups for side in sides])[rows],
        np.concatenate([side.held for side in sides])[rows],
    )


def levelled(weights: Towers, current: TwoTowerMatcher, sides: Sequence[Side]) -> Towers:
    """The weights, shifted so that as many held-out sentences reach the threshold as do now.

    A student shares its teacher's mistakes, so their agreement cannot justify more matches. A
    better ranking is spent on precision, and the threshold stays where the other profile needs it.
    """
    before, after = (
        np.concatenate([_best(side, towers) for side in sides if side.own])
        for towers in (current, TwoTowerMatcher(weights, current.threshold))
    )
    if not len(before):
        return weights
    cut = logit(current.threshold)
    shift = cut - np.quantile(after, (before < cut).mean())
    bias = weights["sentence.output.bias"].copy()
    bias[-1] += shift
    return weights | {"sentence.output.bias": bias}


def _products(sentences: Encoded, key_points: Encoded, towers: TwoTowerMatcher) -> Scores:
    return towers.sentence_side(sentences.vectors) @ towers.key_point_side(key_points.vectors).T


def _best(side: Side, towers: TwoTowerMatcher) -> Scores:
    held = side.sentences.take(np.flatnonzero(side.held))
    return np.asarray(_products(held, side.key_points, towers)[:, : side.own].max(axis=1))


def _shortlist(side: Side, towers: TwoTowerMatcher) -> Indices:
    """Rows of a sentence and a key point, in the sentences' order."""
    products = _products(side.sentences, side.key_points, towers)
    own = np.argsort(-products[:, : side.own], axis=1)[:, :OWN_PER_SENTENCE]
    others = np.argsort(-products[:, side.own :], axis=1)[:, :OTHERS_PER_SENTENCE]
    best = np.hstack([own, others + side.own])
    rows, places = np.nonzero(np.take_along_axis(products, best, axis=1) >= LOWEST)
    return np.column_stack([rows, best[rows, places]])


def _joined(parts: Sequence[Encoded]) -> Encoded:
    texts = [text for part in parts for text in part.texts]
    return Encoded(texts, np.concatenate([part.vectors for part in parts]))
