"""Asking for a precision: the match threshold that gives it, and the coverage that it costs.

Only pairs that were drawn at random count, each with a score from a model that had not seen it.
Those scores are stored, so no model runs here.
"""

from dataclasses import dataclass

import numpy as np
from django.db.models import Max, QuerySet

from annotation.models import Configuration, Sample
from annotation.services.retraining import gathering
from mining.errors import InputError
from mining.kpa import calibration
from mining.kpa.calibration import MIN_SUPPORT, Cut
from mining.kpa.folds import Labelled
from mining.models import Analysis, Bundle, Domain, ModelVersion
from mining.services import versions, weights
from mining.services.retraining import coverage, frozen, switching
from mining.services.retraining.frozen import Key, Labels
from mining.services.retraining.options import check_precision

PART = ModelVersion.Part.MATCH


@dataclass(frozen=True)
class Setting:
    cut: Cut
    coverage: float


@dataclass(frozen=True)
class Answer:
    asked: float
    now: Setting
    then: Setting | None
    """None if no threshold gives that precision."""

    @property
    def both(self) -> list[Setting]:
        return [self.now, self.then] if self.then else [self.now]

    @property
    def cost(self) -> float | None:
        """The review coverage that is lost, or if below 0 gained."""
        return self.now.coverage - self.then.coverage if self.then else None


class Tradeoff:
    def __init__(self, domain: Domain) -> None:
        if domain.analysis is None:
            raise InputError("This domain has no matches yet. Analyse it first.")
        if not switching.shown(domain, PART, versions.active(domain, PART)):
            raise InputError(
                "The summaries were made with another matcher than the one now in use. Match the "
                "reviews again first."
            )
        self._analysis = domain.analysis
        drawn = Labels([row for row in gathering.gather(domain, PART).rows if row.draws])
        if len(drawn.rows) < MIN_SUPPORT:
            raise InputError(too_few(len(drawn.rows)))
        when_drawn = _scores_when_drawn(self._analysis)
        direct = np.array([when_drawn.get(key, np.nan) for key in drawn.keys], np.float32)
        seen = frozen.trained_on(domain, self._analysis.bundle, PART)
        scores = frozen.held_out(drawn, direct, seen)
        known = np.isfinite(scores)
        self.pairs, self.unscored = int(known.sum()), int((~known).sum())
        if self.pairs < MIN_SUPPORT:
            raise InputError(
                "The labelled pairs were scored by another matcher. Draw a new sample, or "
                "retrain the matcher, which scores them again."
            )
        self._sample = (
            scores[known].astype(float).round(6),
            drawn.positive[known],
            drawn.draws[known],
        )
        self.lowest = lowest_sampled(domain)
        self.now = self.at(self._analysis.threshold)

    def at(self, threshold: float) -> Setting:
        cut = calibration.at_threshold(*self._sample, threshold)
        return Setting(cut, coverage.at(self._analysis, threshold))

    def ask(self, precision: float) -> Answer:
        check_precision(precision)
        cut = calibration.for_precision(*self._sample, precision, self.lowest)
        return Answer(precision, self.now, self.at(cut.threshold) if cut else None)

    def curve(self) -> list[Setting]:
        """From the strictest threshold that enough pairs reach to the lowest that was sampled."""
        scores = np.sort(self._sample[0])[::-1][MIN_SUPPORT - 1 :].clip(min=self.lowest)
        thresholds = np.unique(np.quantile(scores, np.linspace(0, 1, 25), method="lower"))
        return [self.at(threshold) for threshold in thresholds[::-1].tolist()]


def too_few(pairs: int) -> str:
    return (
        f"A precision needs {MIN_SUPPORT} or more labelled pairs that were drawn at random, and "
        f"this domain has {pairs}. Run a key point matching campaign on a sample of its reviews, "
        "or an evaluation. Corrections, uploaded pairs and picked pairs do not count."
    )


def lowest_sampled(domain: Domain) -> float:
    """The highest t_min among the samples: below it, some drew nothing and so flatter the rest."""
    labelled = gathering.crowd_labels(domain, PART).filter(item__random=True)
    campaigns = labelled.values("item__campaign")
    samples = Sample.objects.filter(domain=domain, campaign__in=campaigns)
    evaluated = _configurations(domain).filter(evaluation__campaign__in=campaigns)
    highest = Max("min_score", default=0)
    return float(max(it.aggregate(lowest=highest)["lowest"] for it in (samples, evaluated)))


def _configurations(domain: Domain) -> QuerySet[Configuration]:
    found = Configuration.objects.filter(evaluation__domain=domain)
    return found.exclude(name=Configuration.Name.KPA)


def _scores_when_drawn(analysis: Analysis) -> dict[Key, float]:
    """Only those of a matcher that scores as the analysis's does."""

    def alike(bundle: Bundle | None) -> bool:
        return bundle is not None and weights.same_scores(bundle, analysis.bundle, PART)

    domain = analysis.domain
    samples = Sample.objects.filter(domain=domain).select_related("bundle")
    usable = {it.pk for it in samples if alike(it.bundle)}
    configurations = _configurations(domain).select_related("bundle")
    by_item = {item: score for it in configurations if alike(it.bundle) for item, score in it.pairs}
    columns = "item", "item__text", "item__key_point", "item__draws"
    rows = list(gathering.crowd_labels(domain, PART).values_list(*columns))
    by_item |= {
        item: draw["score"]
        for item, _, _, draws in rows
        for draw in draws
        if draw.get("sample") in usable and draw.get("key_point_set")
    }
    return {
        Labelled(text, key_point, False, "").key: by_item[item]
        for item, text, key_point, _ in rows
        if item in by_item
    }
