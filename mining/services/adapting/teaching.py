"""The teacher's scores, the student that learns them, and how close the student came."""

from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from mining.errors import InputError
from mining.kpa import calibration, comparison
from mining.kpa.matching import Scores
from mining.neural import adapting, profiles, towers
from mining.neural.adapting import Lesson, Towers
from mining.neural.bundle import Models
from mining.neural.heads import TwoTowerMatcher
from mining.progress import Progress, as_stage, job_log
from mining.services import bundles
from mining.services.adapting.material import Material
from mining.services.adapting.options import Options
from mining.services.retraining.frozen import MIN_EACH

MIN_TRAINING_PAIRS = 100
_TOO_FEW = "This domain has too few reviews to adapt on and to measure the result. Import more."


class Taught(NamedTuple):
    weights: Towers
    settings: dict[str, Any]
    against_teacher: dict[str, Any]


def teach(
    material: Material, start: Models, current: Models, options: Options, progress: Progress
) -> Taught:
    """Train `start`'s towers, and compare them with `current`'s on the held-out pairs."""
    lesson = adapting.lesson(material.sides, start.vector_matcher, options.pairs)
    held, training = lesson.held, ~lesson.held
    if training.sum() < MIN_TRAINING_PAIRS:
        raise InputError(_TOO_FEW)
    teacher = bundles.load(bundles.shipped(profiles.THOROUGH))
    targets = _read(lesson, teacher, start, progress)
    matches = targets[held] >= teacher.thresholds.match
    if min(matches.sum(), (~matches).sum()) < MIN_EACH:
        raise InputError(_TOO_FEW)

    job_log.info("Training on %d pairs, and measuring on %d", training.sum(), held.sum())
    vectors = lesson.sentences.vectors, lesson.key_points.vectors
    pairs = towers.Pairs(
        *vectors, lesson.rows[training], lesson.columns[training], targets[training]
    )
    settings = towers.Settings(seed=options.seed)
    fitted = towers.fit_towers(start.vector_matcher.weights, pairs, settings, progress)
    weights = adapting.levelled(fitted, current.vector_matcher, material.sides)

    progress("Comparing with the model in use")
    threshold, ones = current.thresholds.match, np.ones(len(matches), np.int64)
    new, old = (
        matcher.paired_scores(*lesson.pairs(held))
        for matcher in (TwoTowerMatcher(weights, threshold), current.vector_matcher)
    )
    found = comparison.paired_bootstrap(new, old, matches, ones, lesson.groups[held], options.seed)
    after, before = (calibration.at_threshold(it, matches, ones, threshold) for it in (new, old))
    measured = found._asdict() | {
        "verdict": found.verdict,
        "pairs": int(held.sum()),
        "groups": len(np.unique(lesson.groups[held])),
        "by_business": material.by_business,
        "precision_before": before.precision,
        "precision_after": after.precision,
    }
    return Taught(weights, {"pairs": len(targets)} | asdict(settings), measured)


def _read(lesson: Lesson, teacher: Models, student: Models, progress: Progress) -> Scores:
    sides = lesson.pairs(np.ones(len(lesson.rows), bool))
    if teacher.cache_key != student.cache_key:
        progress("Reading sentences for the teacher")
        sides = teacher.encode(sides[0].texts), teacher.encode(sides[1].texts)
    with teacher.reporting(as_stage(progress, "The teacher reads pairs")):
        return teacher.matcher.paired_scores(*sides)
