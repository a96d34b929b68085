"""Frozen label sets, and the scores that a model gave them without having seen them."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np

from mining.kpa.folds import Labelled, Mask
from mining.kpa.matching import Indices, Scores
from mining.models import Bundle, Domain, LabelSet, ModelVersion
from mining.services import weights

# Of each answer, to train at all, and to measure on the random labels alone.
MIN_EACH = 10

Key = tuple[str, str]


@dataclass(frozen=True)
class Labels:
    rows: Sequence[Labelled]

    @classmethod
    def of(cls, stored: LabelSet) -> "Labels":
        return cls([Labelled(*row) for row in stored.rows])

    @cached_property
    def keys(self) -> list[Key]:
        return [row.key for row in self.rows]

    @cached_property
    def texts(self) -> list[str]:
        return [row.text for row in self.rows]

    @cached_property
    def positive(self) -> Mask:
        return np.array([row.positive for row in self.rows], bool)

    @cached_property
    def draws(self) -> Indices:
        return np.array([row.draws for row in self.rows], np.int64)

    def enough(self, rows: Mask) -> bool:
        return bool(min((rows & self.positive).sum(), (rows & ~self.positive).sum()) >= MIN_EACH)

    def sources(self) -> list[dict[str, Any]]:
        counts: dict[str, Counter[str]] = {}
        for row in self.rows:
            count = counts.setdefault(row.source, Counter(positive=0, negative=0, random=0))
            count.update(
                {"positive" if row.positive else "negative": 1, "random": int(row.draws > 0)}
            )
        return [{"name": name, **count} for name, count in sorted(counts.items())]


def freeze(domain: Domain, labels: Labels, sandbox: bool) -> LabelSet:
    """The same labels are the same set, in whatever order they come."""
    rows = sorted(labels.rows)
    fields = {"rows": rows, "size": len(rows), "sources": labels.sources(), "sandbox": sandbox}
    digest = sha256(json.dumps([rows, sandbox]).encode()).hexdigest()
    return domain.label_sets.get_or_create(digest=digest, defaults=fields)[0]


def trained_on(domain: Domain, bundle: Bundle, part: str) -> dict[Key, float]:
    """The labels that this part of the bundle was trained on, with their out-of-fold scores."""
    if bundle.base_id is None:
        return {}
    trainers = ModelVersion.Trainer.HEAD, ModelVersion.Trainer.FULL
    made = domain.model_versions.filter(part=part, trainer__in=trainers, labels__isnull=False)
    wanted = _own_scorer(bundle, part)
    for version in made.select_related("bundle").defer("held_out"):
        if version.bundle and version.labels and _own_scorer(version.bundle, part) == wanted:
            keys = Labels.of(version.labels).keys
            if part == ModelVersion.Part.MATCH and not _rescored_alike(version.bundle, bundle):
                return dict.fromkeys(keys, np.nan)
            return dict(zip(keys, version.held_out, strict=False))
    return {}


def held_out(labels: Labels, direct: Scores, seen: dict[Key, float]) -> Scores:
    """A model's scores, with the out-of-fold one wherever it was trained on the label.

    NaN where it was trained on that sentence with another key point, since neither would be fair.
    """
    sentences = {sentence for sentence, _ in seen}
    fair = (
        seen.get(key, np.nan) if key[0] in sentences else score
        for key, score in zip(labels.keys, direct.tolist(), strict=True)
    )
    return np.fromiter(fair, np.float32)


def _rescored_alike(trained: Bundle, used: Bundle) -> bool:
    """One profile's out-of-fold scores say nothing exact of the other's precision."""
    return trained.profile == used.profile or "checkpoint" in trained.manifest["heads"]["match"]


def _own_scorer(bundle: Bundle, part: str) -> str:
    """What training made, whichever profile it has been laid over since."""
    return bundle.manifest["heads"][part].get("checkpoint") or weights.digest(bundle, part)
