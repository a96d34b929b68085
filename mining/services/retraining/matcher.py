"""Retraining the matcher: a new threshold, or new towers and then a new threshold."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from mining.errors import InputError
from mining.kpa import calibration, folds
from mining.kpa.calibration import Cut
from mining.kpa.folds import FOLDS, Mask
from mining.kpa.matching import Encoded, Matcher, Scores
from mining.kpa.metrics import MATCH_PRECISION
from mining.models import Bundle, ModelVersion
from mining.neural.bundle import Models
from mining.neural.heads import TwoTowerMatcher
from mining.neural.rescoring import RescoringMatcher, as_matched
from mining.services import bundles, versions
from mining.services.retraining import frozen
from mining.services.retraining.trial import CURRENT, NEW, Outcome, Trial

PART = ModelVersion.Part.MATCH
Trainer = ModelVersion.Trainer


def train(trial: Trial, lowest: float, threshold: float | None) -> Outcome:
    """No pair below `lowest` was sampled. `threshold` is the one that the user was shown."""
    in_use = versions.active(trial.domain, PART)
    earlier = in_use.settings.get("precision") if in_use else None
    precision = trial.options.precision or earlier or MATCH_PRECISION
    recalibrating = trial.options.trainer == Trainer.THRESHOLD
    # A threshold belongs to the scores behind the summaries, not to those of an upgrade.
    current = bundles.of_domain(trial.domain, None, mining=False)
    models = bundles.load(current)
    with models.reporting(trial.progress):
        direct = as_matched(models.matcher, *_sides(trial, models))
    scores = frozen.held_out(trial.labels, direct, frozen.trained_on(trial.domain, current, PART))
    if not recalibrating:
        outcome = _fine_tuned(trial, in_use, precision, lowest)
        outcome.scores[CURRENT] = scores
        return outcome
    cut = _cut(trial, scores, precision, lowest, threshold)
    if cut is None:
        raise InputError(f"{_unreachable(precision)} Ask for less, or label more pairs.")
    bundle = _with(current, cut.threshold)
    return Outcome(Trainer.THRESHOLD, current, bundle, {"precision": precision}, {NEW: scores}, cut)


def _fine_tuned(
    trial: Trial, in_use: ModelVersion | None, precision: float, lowest: float
) -> Outcome:
    # A new threshold alone should not wait for torch to load.
    from mining.neural import towers

    labels, start = trial.labels, _start(trial, in_use)
    models, before = bundles.load(start), bundles.weights_of(start, PART)
    sentences, key_points = _sides(trial, models)
    # Equal texts share a row, so that no labelled pair is also held to its old score.
    rows, columns = (_first_places(side.texts) for side in (sentences, key_points))
    given: dict[str, Any] = trial.options.steps
    settings = towers.Settings(seed=trial.options.seed, **given)

    def fit(chosen: Mask, stage: str) -> dict[str, Any]:
        targets = labels.positive[chosen].astype(np.float32)
        pairs = towers.Pairs(
            sentences.vectors, key_points.vectors, rows[chosen], columns[chosen], targets
        )
        return towers.fit_towers(before, pairs, settings, trial.progress, stage)

    def predict(fold: int, training: Mask, held: Mask) -> Scores:
        weights = fit(training, f"Cross-validating, fold {fold + 1} of {FOLDS}")
        sides = (side.take(np.flatnonzero(held)) for side in (sentences, key_points))
        with models.reporting(trial.progress):
            return as_matched(_matcher(models, weights), *sides)

    scores = folds.out_of_fold(folds.folds_of(labels.texts), predict)
    if not np.isfinite(scores).all():
        raise InputError("The training diverged. Try a lower learning rate.")
    cut = _cut(trial, scores, precision, lowest)
    weights = fit(np.ones(len(scores), bool), "Training on all the labels")
    # A cross-encoder's threshold would mean nothing to the towers.
    on_towers = trial.current() if in_use and versions.encoder_of(in_use) else start
    kept = on_towers.manifest["heads"][PART]["threshold"]
    bundle = _with(start, cut.threshold if cut else kept, weights)
    notes = [] if cut else [f"{_unreachable(precision)} So the threshold was left as it was."]
    recorded = {"precision": precision, "folds": FOLDS} | asdict(settings)
    return Outcome(Trainer.HEAD, start, bundle, recorded, {NEW: scores}, cut, notes=notes)


def _start(trial: Trial, version: ModelVersion | None) -> Bundle:
    """The latest towers on the way to this version that have seen none of the labels."""
    base, passed = trial.base(), set()
    while version and version.labels_id and version.pk not in passed:
        passed.add(version.pk)
        version = version.replaced
    if version is None or version.labels_id or not versions.encoder_of(version):
        return base
    return bundles.overlaid(base, [version]) if versions.fits(version, base) else base


def _sides(trial: Trial, models: Models) -> tuple[Encoded, Encoded]:
    key_points = [row.key_point for row in trial.labels.rows]
    return trial.encoded(models, trial.labels.texts), models.encode(key_points)


def _first_places(texts: list[str]) -> Any:
    _, first, same = np.unique(texts, return_index=True, return_inverse=True)
    return first[same]


def _matcher(models: Models, weights: dict[str, Any]) -> Matcher:
    towers, whole = TwoTowerMatcher(weights, models.thresholds.match), models.matcher
    return replace(whole, vectors=towers) if isinstance(whole, RescoringMatcher) else towers


def _cut(
    trial: Trial, scores: Scores, precision: float, lowest: float, threshold: float | None = None
) -> Cut | None:
    labels = trial.labels
    rows = (labels.draws > 0) & np.isfinite(scores)
    sample = scores[rows], labels.positive[rows], labels.draws[rows]
    if threshold is not None:
        return calibration.at_threshold(*sample, threshold)
    return calibration.for_precision(*sample, precision, lowest)


def _with(bundle: Bundle, threshold: float, weights: dict[str, Any] | None = None) -> Bundle:
    head = bundle.manifest["heads"][PART] | {"threshold": threshold}
    return bundles.derive(bundle, PART, head, weights)


def _unreachable(precision: float) -> str:
    return (
        f"No threshold gives {precision:.0%} precision on {calibration.MIN_SUPPORT} or more of "
        "the pairs that were drawn at random."
    )
