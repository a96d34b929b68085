"""Whether an adapted matcher is better: by the labels if there are enough, else by the teacher."""

from dataclasses import replace
from typing import Any

import numpy as np

from mining.kpa import calibration
from mining.kpa.matching import Scores
from mining.models import Bundle, Domain, ModelVersion
from mining.neural.bundle import Models
from mining.neural.rescoring import as_matched
from mining.progress import Progress
from mining.services import bundles
from mining.services.adapting.options import PART
from mining.services.retraining import frozen
from mining.services.retraining.frozen import Labels
from mining.services.retraining.trial import CURRENT, NEW, Outcome, judged

LABELS, TEACHER = "labels", "teacher"


def by_labels(
    domain: Domain, labels: Labels, current: Bundle, new: Bundle, seed: int, progress: Progress
) -> tuple[Bundle, dict[str, Any]] | None:
    """The bundle, with a stricter threshold if it needs one, and its `metrics` and `evaluation`.

    None with too few labels that were drawn at random and are new to the model in use.
    """
    if not labels.enough(labels.draws > 0):
        return None
    seen = frozen.trained_on(domain, current, PART)
    old = frozen.held_out(labels, _scores(labels, bundles.load(current), progress), seen)
    rows = (labels.draws > 0) & np.isfinite(old)
    if not labels.enough(rows):
        return None
    scores = _scores(labels, bundles.load(new), progress)
    head, answers = new.manifest["heads"][PART], (labels.positive[rows], labels.draws[rows])
    before = calibration.at_threshold(old[rows], *answers, head["threshold"])
    cut = calibration.at_threshold(scores[rows], *answers, head["threshold"])
    outcome = Outcome(ModelVersion.Trainer.TEACHER, current, new, {}, {NEW: scores, CURRENT: old})
    if cut.precision < before.precision:
        # Precisions are rounded to four places.
        wanted = before.precision - 5e-5
        if stricter := calibration.for_precision(scores[rows], *answers, wanted, cut.threshold):
            cut, new = stricter, bundles.derive(new, PART, head | {"threshold": stricter.threshold})
            outcome.notes.append(
                f"The threshold was raised from {before.threshold:.3f} to {cut.threshold:.3f}, to "
                f"keep the precision of {before.precision:.0%} on your labels."
            )
    measured = judged(labels, replace(outcome, cut=cut), seed)
    measured["evaluation"] |= {
        "decided_by": LABELS,
        "precision_before": before.precision,
        "precision_after": cut.precision,
    }
    return new, measured


def by_teacher(against_teacher: dict[str, Any]) -> dict[str, Any]:
    """No `metrics`, since agreeing with a model says nothing exact of real precision."""
    names = "verdict", "precision_before", "precision_after"
    evaluation = {name: against_teacher[name] for name in names}
    return {"metrics": {}, "evaluation": evaluation | {"decided_by": TEACHER, "notes": []}}


def objection(evaluation: dict[str, Any], rival: ModelVersion | None) -> str:
    """Why it may not come into use by itself, or nothing."""
    if evaluation["verdict"] != "better":
        return "It did not measure better than the matcher in use, so that one stays."
    if evaluation["precision_after"] < evaluation["precision_before"]:
        return "It is less precise at the threshold than the matcher in use, so that one stays."
    if rival and rival.labels_id and evaluation["decided_by"] != LABELS:
        return (
            f"Version {rival.number} was made from your match labels, and a teacher's opinion "
            "does not overrule those, so it stays. To have both, use this version and then "
            "retrain the matcher."
        )
    return ""


def _scores(labels: Labels, models: Models, progress: Progress) -> Scores:
    progress("Scoring the labelled pairs")
    sides = models.encode(labels.texts), models.encode([it.key_point for it in labels.rows])
    with models.reporting(progress):
        return as_matched(models.matcher, *sides)
