"""Retraining key point quality (paper section 7).

Training always starts from a model that has seen none of the labels. Starting from the version in
use would leak its labels into every fold.
"""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from mining.kpa import calibration, folds
from mining.kpa.folds import FOLDS, Mask
from mining.kpa.matching import Scores
from mining.models import ModelVersion
from mining.neural import refit
from mining.neural.device import device
from mining.neural.tuning.settings import Examples, Settings, Task
from mining.neural.tuning.tuned import KEY_POINT_CLASSES, Shelf, Tuned
from mining.progress import job_log
from mining.services import bundles, checkpoints, versions
from mining.services.retraining import frozen
from mining.services.retraining.options import AUTO
from mining.services.retraining.trial import CURRENT, NEW, Outcome, Trial, measurable

PART = ModelVersion.Part.KEY_POINT_QUALITY
Trainer = ModelVersion.Trainer


def train(trial: Trial, work: Path) -> Outcome:
    options, labels = trial.options, trial.labels
    current = trial.current()
    models = bundles.load(current)
    encoded = trial.encoded(models, labels.texts)
    with models.reporting(trial.progress):
        seen = frozen.trained_on(trial.domain, current, PART)
        others = {
            CURRENT: frozen.held_out(labels, models.key_point_quality(encoded), seen),
            "Argument quality": models.argument_quality(encoded),
        }
    trainer = options.trainer
    if trainer == AUTO:
        full = options.checkpoint or options.steps or device() == "cuda"
        trainer = Trainer.FULL if full else Trainer.HEAD
    outcome = _full(trial, work) if trainer == Trainer.FULL else _head(trial)
    outcome.scores |= others
    return outcome


def _head(trial: Trial) -> Outcome:
    start, good = trial.base(), trial.labels.positive
    vectors = trial.encoded(bundles.load(start), trial.labels.texts).vectors
    shipped = bundles.weights_of(start, PART)

    def predict(fold: int, training: Mask, held: Mask) -> Scores:
        trial.progress("Cross-validating", fold, FOLDS)
        head = refit.fit_quality(shipped, vectors[training], good[training])
        return refit.quality(head, vectors[held])

    scores, threshold, cut = _cross_validated(trial, predict)
    trial.progress("Training on all the labels")
    head = refit.fit_quality(shipped, vectors, good, report=True)
    entry = start.manifest["heads"][PART] | {"threshold": threshold}
    settings = {"folds": FOLDS, "prior_widths": ", ".join(map(str, refit.WIDTHS))}
    bundle = bundles.derive(start, PART, entry, head)
    return Outcome(Trainer.HEAD, start, bundle, settings, {NEW: scores}, cut)


def _full(trial: Trial, work: Path) -> Outcome:
    # Loading torch and transformers takes longer than the whole of the other trainer.
    from mining.neural.tuning.trainer import fine_tune

    options, labels, start = trial.options, trial.labels, trial.base()
    source, shown = versions.pretrained(trial.domain, options.checkpoint)
    given: dict[str, Any] = options.steps
    settings, texts = Settings(seed=options.seed, **given), np.array(labels.texts, object)
    job_log.info("Fine-tuning %s on the %s", shown, "GPU" if device() == "cuda" else "CPU")

    def fit(rows: Mask, stage: str) -> Path:
        targets = labels.positive[rows].astype(int).tolist()
        examples = Examples(Task.CLASSIFICATION, texts[rows].tolist(), targets, KEY_POINT_CLASSES)
        return fine_tune(source, examples, settings, work, trial.progress, stage)

    def predict(fold: int, training: Mask, held: Mask) -> Scores:
        folder = fit(training, f"Cross-validating, fold {fold + 1} of {FOLDS}")
        tuned = Tuned(str(folder), len(KEY_POINT_CLASSES), Shelf(folder, Path))
        return tuned.probabilities(texts[held].tolist())[:, 1]

    scores, threshold, cut = _cross_validated(trial, predict)
    name = checkpoints.store(fit(np.ones(len(texts), bool), "Training on all the labels"))
    bundle = bundles.derive(start, PART, {"checkpoint": name, "threshold": threshold})
    recorded = {"checkpoint": shown, "device": device(), "folds": FOLDS} | asdict(settings)
    return Outcome(Trainer.FULL, start, bundle, recorded, {NEW: scores}, cut, name)


def _cross_validated(
    trial: Trial, predict: Callable[[int, Mask, Mask], Scores]
) -> tuple[Scores, float, calibration.Cut | None]:
    labels = trial.labels
    scores = folds.out_of_fold(folds.folds_of(labels.texts), predict)
    rows, weights, random = measurable(labels, np.ones(len(scores), bool))
    cut = calibration.for_quality(scores[rows], labels.positive[rows], weights)
    return scores, cut.threshold, cut if random else None
