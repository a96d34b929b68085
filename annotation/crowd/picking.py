"""Picking the items that a model is least sure of, spread over topics."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans

from mining.kpa.matching import Indices

# The least sure alone would be many wordings of the same few things, so this many times as
# many are considered.
SHORTLIST = 4
ITEMS_PER_TOPIC = 5


def least_sure(distances: NDArray[Any], vectors: NDArray[Any], count: int) -> Indices:
    """`count` rows, given how far each one's score is from the model's decision.

    Topics are k-means clusters of the shortlist's vectors.
    """
    shortlist = np.argsort(distances, kind="stable")[: SHORTLIST * count]
    if len(shortlist) <= count:
        return shortlist
    points = vectors[shortlist].astype(np.float32)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    clusters = min(max(count // ITEMS_PER_TOPIC, 1), len(np.unique(points, axis=0)))
    topics = KMeans(clusters, n_init=1, max_iter=20, random_state=0).fit_predict(points)
    return shortlist[_in_turns(topics.tolist())[:count]]


def _in_turns(topics: Sequence[Hashable]) -> Indices:
    """Every topic's first place, then every topic's second, and so on."""
    seen: Counter[Hashable] = Counter()
    turns = []
    for topic in topics:
        turns.append(seen[topic])
        seen[topic] += 1
    return np.argsort(turns, kind="stable")
