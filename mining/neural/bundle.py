"""An encoder, the heads that were fitted on it and their thresholds, ready to run."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load

from mining.kpa import polarity
from mining.kpa.matching import Encoded, Indices, Matcher, Scores
from mining.neural import heads
from mining.neural.backends import cache_key
from mining.neural.cross_encoder import CrossEncoder
from mining.neural.encoder import Checkpoint, Encoder, backend, identity, shared
from mining.neural.rescoring import Blend, RescoringMatcher
from mining.neural.tuning.tuned import Shelf, Tuned
from mining.progress import Progress, silent

HEADS = ("sentiment", "argument_quality", "key_point_quality", "match")
_TUNED_OUTPUTS = {"sentiment": 3, "argument_quality": 1, "key_point_quality": 2, "match": 2}


@dataclass(frozen=True)
class Thresholds:
    sentiment: float
    argument_quality: float
    key_point_quality: float
    match: float


class Models:
    def __init__(
        self, manifest: Mapping[str, Any], weights: bytes, shelf: Shelf | None = None
    ) -> None:
        """`shelf` has the fine-tuned checkpoints that the manifest names, if any."""
        self._weights = {name: array.astype(np.float32) for name, array in load(weights).items()}
        self._checkpoint = Checkpoint(**manifest["checkpoint"])
        self._adapter = heads.section(self._weights, "adapter")
        own = identity(self._checkpoint, self._adapter)
        entries = manifest["heads"]
        self._tuned = {
            name: Tuned(entries[name]["checkpoint"], _TUNED_OUTPUTS[name], shelf)
            for name in HEADS
            if shelf and "checkpoint" in entries[name]
        }
        on_vectors = [name for name in HEADS if name not in self._tuned]
        if strangers := [name for name in on_vectors if entries[name]["encoder"] != own]:
            raise ValueError(f"These heads were fitted on another encoder: {', '.join(strangers)}.")
        self.width = self._weights["sentiment.weight"].shape[1]
        self.cache_key = cache_key(own, backend())
        self.thresholds = Thresholds(
            **{name: manifest["heads"][name]["threshold"] for name in HEADS}
        )
        self.vector_matcher = heads.TwoTowerMatcher(
            heads.section(self._weights, "match"), self.thresholds.match
        )
        self.matcher: Matcher = self.vector_matcher
        self.mining_matcher: Matcher = self.vector_matcher
        self._slow: list[Tuned | CrossEncoder] = list(self._tuned.values())
        if cross_encoder := self._tuned.get("match"):
            blend = Blend(**entries["match"]["blend"])
            self.matcher = RescoringMatcher(self.vector_matcher, cross_encoder, blend)
            self.mining_matcher = self.matcher
        elif added := manifest.get("rescorer"):
            rescorer = CrossEncoder(
                Checkpoint(**added["checkpoint"]),
                heads.section(self._weights, "rescorer"),
                shelf.scores if shelf else None,
            )
            self.matcher = RescoringMatcher(self.vector_matcher, rescorer, Blend(**added["blend"]))
            self._slow.append(rescorer)

    @contextmanager
    def reporting(self, progress: Progress) -> Iterator[None]:
        """Let the models that read text report, and so be cancelled, within one long call."""
        for model in self._slow:
            model.progress = progress
        try:
            yield
        finally:
            for model in self._slow:
                model.progress = silent

    @cached_property
    def encoder(self) -> Encoder:
        return shared(self._checkpoint, self._adapter)

    def encode(self, texts: Sequence[str]) -> Encoded:
        """Encode each distinct text once, without the stored cache."""
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        return Encoded(list(texts), self.encoder.encode(list(rows))[[rows[text] for text in texts]])

    def sentiment(self, sentences: Encoded) -> Scores:
        """The probabilities of positive and of negative, as two columns."""
        if tuned := self._tuned.get("sentiment"):
            return tuned.probabilities(sentences.texts)[:, :2]
        return heads.probabilities(self._weights, "sentiment", sentences.vectors)[:, :2]

    def polarity(self, sentences: Encoded) -> NDArray[np.int8]:
        return polarity.of_scores(self.sentiment(sentences), self.thresholds.sentiment)

    def key_point_quality(self, sentences: Encoded) -> Scores:
        """The probability of meeting all four of the paper's criteria."""
        if tuned := self._tuned.get("key_point_quality"):
            return tuned.probabilities(sentences.texts)[:, 1]
        return self.verdicts(sentences)[:, 0]

    def candidate_quality(self, sentences: Encoded, tokens: Indices, max_tokens: int) -> Scores:
        """Key point quality. A fine-tuned model reads only possible candidates; the rest get 0."""
        if "key_point_quality" not in self._tuned:
            return self.key_point_quality(sentences)
        rows = np.flatnonzero(tokens <= max_tokens)
        rows = rows[self.argument_quality(sentences.take(rows)) >= self.thresholds.argument_quality]
        quality = np.zeros(len(sentences), np.float32)
        quality[rows] = self.key_point_quality(sentences.take(rows))
        return quality

    def verdicts(self, sentences: Encoded) -> Scores:
        """The probability of each of `heads.VERDICTS`: of being good, and of each fault."""
        return heads.probabilities(self._weights, "key_point_quality", sentences.vectors)

    def argument_quality(self, sentences: Encoded) -> Scores:
        if tuned := self._tuned.get("argument_quality"):
            return tuned.outputs(sentences.texts)[:, 0].clip(0, 1)
        return heads.linear(self._weights, "argument_quality", sentences.vectors)[:, 0].clip(0, 1)
