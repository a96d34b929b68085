"""What every trainer is given and returns, and how its result is judged."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mining.kpa import comparison
from mining.kpa.calibration import Cut
from mining.kpa.folds import Mask
from mining.kpa.matching import Encoded, Indices, Scores
from mining.kpa.sentences import digest
from mining.models import Bundle, Domain
from mining.neural.bundle import Models
from mining.progress import Progress
from mining.services import bundles, versions
from mining.services.retraining.frozen import Labels
from mining.services.retraining.options import Options
from mining.services.vectors import VectorCache

NEW, CURRENT = "This version", "Model it would replace"


@dataclass(frozen=True)
class Trial:
    domain: Domain
    labels: Labels
    options: Options
    progress: Progress

    def current(self) -> Bundle:
        return bundles.of_domain(self.domain, None, mining=True)

    def base(self) -> Bundle:
        """The newest shipped bundle that the domain's other trained parts can run on."""
        others = versions.in_bundles(self.domain).exclude(part=self.options.part)
        return bundles.base_for(others, bundles.installed(self.domain))

    def encoded(self, models: Models, texts: list[str]) -> Encoded:
        self.progress("Reading the labelled sentences")
        cache, digests = VectorCache(models), np.array([digest(it) for it in texts], np.int64)
        cache.add(texts, digests)
        return cache.get(texts, digests)


@dataclass
class Outcome:
    trainer: str
    start: Bundle
    bundle: Bundle
    settings: dict[str, Any]
    scores: dict[str, Scores]
    """Held out, by model: `NEW`, and `CURRENT` and others where there is something to compare."""
    cut: Cut | None = None
    """Measured on labels that were drawn at random, if there are enough."""
    checkpoint: str = ""
    notes: list[str] = field(default_factory=list)


def measurable(labels: Labels, among: Mask) -> tuple[Mask, Indices, bool]:
    """The rows to measure on, their weights, and whether they are a random sample."""
    drawn = among & (labels.draws > 0)
    if labels.enough(drawn):
        return drawn, labels.draws[drawn], True
    return among, np.ones(int(among.sum()), np.int64), False


def judged(labels: Labels, outcome: Outcome, seed: int) -> dict[str, Any]:
    """A version's `metrics` and `evaluation`."""
    metrics: dict[str, float] = {}
    if cut := outcome.cut:
        metrics |= {"precision": cut.precision, "recall": cut.recall}
    evaluation: dict[str, Any] = {"notes": outcome.notes, "cut": cut and cut._asdict()}
    fair = np.asarray(np.isfinite(list(outcome.scores.values())).all(axis=0))
    if CURRENT in outcome.scores and not labels.enough(fair):
        evaluation["verdict"] = "unknown"
    elif labels.enough(fair):
        rows, weights, random = measurable(labels, fair)
        columns = labels.positive[rows], weights
        curves: list[dict[str, Any]] = [
            {
                "name": name,
                "average_precision": round(comparison.average_precision(it[rows], *columns), 4),
                "points": comparison.curve(it[rows], *columns),
            }
            for name, it in outcome.scores.items()
        ]
        evaluation |= {"curves": curves, "labels": int(rows.sum()), "random": random}
        if random:
            metrics["average_precision"] = curves[0]["average_precision"]
        if CURRENT in outcome.scores:
            evaluation |= _compared(labels, outcome, rows, weights, seed)
            # A few random labels must not excuse a fall on many picked ones.
            if evaluation["verdict"] != "worse" and (rows != fair).any():
                whole = _compared(labels, outcome, fair, labels.draws[fair].clip(min=1), seed)
                if whole["verdict"] == "worse":
                    evaluation |= whole
    return {"metrics": metrics, "evaluation": evaluation}


def _compared(
    labels: Labels, outcome: Outcome, rows: Mask, weights: Indices, seed: int
) -> dict[str, Any]:
    groups = np.unique([sentence for sentence, _ in labels.keys], return_inverse=True)[1]
    new, current = (outcome.scores[name][rows] for name in (NEW, CURRENT))
    found = comparison.paired_bootstrap(
        new, current, labels.positive[rows], weights, groups[rows], seed
    )
    return {"verdict": found.verdict, "difference": found._asdict() | {"labels": int(rows.sum())}}
