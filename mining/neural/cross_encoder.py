"""The shipped model that reads a sentence and a key point together."""

import re
from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path

import numpy as np

from mining.kpa.matching import Scores
from mining.neural import heads
from mining.neural.encoder import Checkpoint, Encoder, backend, identity, shared
from mining.neural.graph import Weights
from mining.neural.tuning.memory import remembered
from mining.progress import Progress, silent

# Read between two reports of progress: a second or two on a CPU.
_PAIRS = 512


class CrossEncoder:
    def __init__(self, checkpoint: Checkpoint, weights: Weights, cache: Path | None) -> None:
        """With a `cache` folder, each pair is read once, ever."""
        self._checkpoint, self._weights, self._cache = checkpoint, weights, cache
        self.progress: Progress = silent

    @cached_property
    def key(self) -> str:
        described = f"{identity(self._checkpoint, self._weights)} {backend()}"
        return sha256(described.encode()).hexdigest()[:32]

    def logits(self, sentences: Sequence[str], key_points: Sequence[str]) -> Scores:
        pairs = list(zip(map(_respaced, sentences), map(_respaced, key_points), strict=True))
        # By length, so that each part still fills the encoder's batches of equal length.
        order = np.argsort([len(one) + len(other) for one, other in pairs], kind="stable")
        logits = np.empty(len(pairs), np.float32)
        for start in range(0, len(pairs), _PAIRS):
            self.progress("Reading pairs closely", start, len(pairs))
            rows = order[start : start + _PAIRS]
            logits[rows] = self._recalled([pairs[row] for row in rows])
        return logits

    def _recalled(self, pairs: list[tuple[str, str]]) -> Scores:
        if self._cache is None:
            return self._read(pairs)[:, 0]
        self._cache.mkdir(parents=True, exist_ok=True)
        return remembered(
            self._cache / f"{self.key}.sqlite3",
            ["\0".join(pair) for pair in pairs],
            lambda rows: self._read([pairs[row] for row in rows]),
        )[:, 0]

    @cached_property
    def _encoder(self) -> Encoder:
        return shared(self._checkpoint, heads.section(self._weights, "adapter"))

    def _read(self, pairs: list[tuple[str, str]]) -> Scores:
        # Summed row by row: a matrix product's rounding would depend on the number of pairs.
        weighted = self._encoder.encode(pairs) * self._weights["output.weight"]
        return np.asarray(weighted.sum(axis=1, keepdims=True) + self._weights["output.bias"])


def _respaced(text: str) -> str:
    """RoBERTa's tokens include their spaces, so "cold ." would not read as "cold." does."""
    return re.sub(r" (?=[,.!?;:])", "", " ".join(text.split()))
