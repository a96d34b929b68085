"""Wordings as the models see them, each worked out once."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mining.kpa.matching import Encoded, Scores
from mining.neural.bundle import Models

_REMEMBERED = 10_000
_VECTOR, _KEY_POINT_SIDE = range(2)


class Texts:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._known: dict[str, tuple[NDArray[Any], ...]] = {}

    def encode(self, texts: Sequence[str]) -> Encoded:
        return Encoded(list(texts), self._stacked(texts, _VECTOR))

    def key_point_side(self, texts: Sequence[str]) -> Scores:
        return self._stacked(texts, _KEY_POINT_SIDE)

    def _stacked(self, texts: Sequence[str], view: int) -> NDArray[Any]:
        if len(self._known) > _REMEMBERED:
            self._known = {}
        # Held locally, since another thread may start afresh meanwhile.
        known = self._known
        # No texts at all still go through the models, which give the array its width.
        if (new := [text for text in texts if text not in known]) or not texts:
            matcher, vectors = self._models.matcher, self._models.encode(new).vectors
            views = vectors, matcher.key_point_side(vectors)
            if not texts:
                return views[view]
            known.update(zip(new, zip(*views, strict=True), strict=True))
        return np.stack([known[text][view] for text in texts])


@lru_cache(maxsize=2)
def of(models: Models) -> Texts:
    """Shared by all analyses with these models, so publishing leaves it warm."""
    return Texts(models)
