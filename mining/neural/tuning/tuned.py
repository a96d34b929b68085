"""A fine-tuned checkpoint in the place of a bundle's head.

The head's entry in the manifest is `{"checkpoint": <its stored folder>, "threshold": ...}`, and the
matcher's also has a `blend`. Torch is loaded only when there is a text that has no stored score.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.special import softmax

from mining.kpa.matching import Scores
from mining.neural.tuning.memory import remembered
from mining.progress import Progress, silent

if TYPE_CHECKING:
    from mining.neural.tuning.predictor import Predictor

# The classes to train on, in the order that a bundle reads them. Sentiment's are
# `heads.SENTIMENTS`, and argument quality is a regression.
KEY_POINT_CLASSES = ("bad", "good")
MATCH_CLASSES = ("no_match", "match")


class Shelf(NamedTuple):
    scores: Path
    """The folder in which slow models' scores are remembered."""
    fetch: Callable[[str], Path]
    """From a stored checkpoint's name to a folder with its files."""


class Tuned:
    def __init__(self, name: str, columns: int, shelf: Shelf) -> None:
        self._name, self._columns, self._shelf = name, columns, shelf
        self.progress: Progress = silent
        """Called between batches, so that a job can be cancelled in a long pass."""

    @cached_property
    def _predictor(self) -> "Predictor":
        folder = self._shelf.fetch(self._name)
        from mining.neural.tuning.predictor import Predictor

        return Predictor(folder)

    def outputs(self, texts: Sequence[str], seconds: Sequence[str] = ()) -> Scores:
        """The model's raw outputs. Each distinct text or pair goes through it once, ever."""
        if not len(texts):
            return np.empty((0, self._columns), np.float32)
        sides = [side for side in (texts, seconds) if len(side)]

        def score(rows: list[int]) -> Scores:
            others = [seconds[row] for row in rows] if len(seconds) else []
            return self._predictor.logits([texts[row] for row in rows], others, self.progress)

        keys = ["\0".join(row) for row in zip(*sides, strict=True)]
        self._shelf.scores.mkdir(parents=True, exist_ok=True)
        return remembered(self._shelf.scores / f"{self.key}.sqlite3", keys, score)

    def probabilities(self, texts: Sequence[str]) -> Scores:
        return np.asarray(softmax(self.outputs(texts), axis=1), np.float32)

    # As a cross-encoder, it is a `rescoring.PairScorer`.

    @property
    def key(self) -> str:
        return Path(self._name).name

    def logits(self, sentences: Sequence[str], key_points: Sequence[str]) -> Scores:
        outputs = self.outputs(sentences, key_points)
        return outputs[:, 1] - outputs[:, 0]
