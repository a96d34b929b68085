from pathlib import Path
from random import Random

import numpy as np
import pytest

from annotation.services.retraining import plans
from mining.errors import Cancelled, InputError
from mining.kpa.folds import Labelled
from mining.models import Job
from mining.services import analysis, bundles, checkpoints, deleting, jobs, versions
from mining.services.retraining import frozen, job, quality
from mining.services.retraining.frozen import Labels
from mining.services.retraining.options import Options
from tests.labelled import (
    MATCH,
    QUALITY,
    SENTENCES,
    empty_domain,
    retrained,
    wanted,
    with_match_labels,
    with_quality_labels,
    work_off,
)
from tests.matched import published, run

pytestmark = pytest.mark.django_db


@pytest.fixture
def domain():
    made = empty_domain()
    with_quality_labels(made)
    return made


def areas(version):
    return [curve["average_precision"] for curve in version.evaluation["curves"]]


def test_a_version_records_its_labels_curves_and_threshold_and_comes_into_use(domain):
    version = retrained(domain, seed=7)
    assert (version.active, version.seed, version.evaluation["verdict"]) == (True, 7, "better")
    assert version.labels.size == len(version.held_out) == len(SENTENCES)
    assert [it["name"] for it in version.evaluation["curves"]][2:] == ["Argument quality"]
    assert version.job.losses[-1] < version.job.losses[0]
    models = bundles.load(bundles.of_domain(domain, None, mining=True))
    assert models.thresholds.key_point_quality == version.evaluation["cut"]["threshold"]
    unseen = models.encode(["The staff were great.", "The room was great."])
    assert np.diff(models.key_point_quality(unseen)) > 0.5


def test_the_model_in_use_gains_nothing_from_having_been_trained_on_the_labels():
    domain = empty_domain()
    with_quality_labels(domain, lambda text: Random(text).random() < 0.5)
    first, second = retrained(domain), retrained(domain)
    versions.activate(first)
    third = retrained(domain)
    assert areas(third)[1] == areas(first)[0] == areas(second)[0]
    assert third.evaluation["difference"]["value"] == 0


def test_a_sentence_that_was_trained_on_with_another_key_point_is_not_compared():
    labels = Labels([Labelled(*pair, True, "") for pair in (("A", "x"), ("a!", "y"), ("B", "x"))])
    scores = frozen.held_out(labels, np.ones(3, np.float32), {("a", "x"): 0.25})
    np.testing.assert_equal(scores, [0.25, np.nan, 1])


def test_a_worse_version_is_kept_but_not_used_and_nothing_is_mined(domain, checkpoint):
    good = retrained(domain)
    bad = retrained(domain, trainer="auto", checkpoint=checkpoint, epochs=1, remine=True)
    assert (bad.trainer, bad.evaluation["verdict"], bad.active) == ("full", "worse", False)
    assert (bad.settings["learning_rate"], bad.evaluation["against"]) == (1e-5, 1)
    assert (versions.active(domain, QUALITY), domain.analysis) == (good, None)


def test_full_fine_tuning_learns_the_labels_and_stores_no_pickle(domain, checkpoint):
    version = retrained(
        domain, trainer="full", checkpoint=checkpoint, epochs=15, learning_rate=0.01
    )
    models = bundles.load(bundles.of_domain(domain, None, mining=True))
    kept = models.key_point_quality(models.encode(SENTENCES)) >= models.thresholds.key_point_quality
    assert version.active
    assert not any(kept[[not wanted(text) for text in SENTENCES]])
    suffixes = {file.suffix for file in checkpoints.path(version.checkpoint).iterdir()}
    assert ".safetensors" in suffixes
    assert not suffixes & {".bin", ".pt", ".pkl"}


def test_the_full_trainer_is_the_default_on_a_gpu(domain, monkeypatch):
    monkeypatch.setattr(quality, "device", lambda: "cuda")
    monkeypatch.setattr(versions, "PAPER_CHECKPOINT", str(Path("no/such/checkpoint")))
    with pytest.raises(InputError, match="no/such/checkpoint"):
        retrained(domain, trainer="auto")


def test_picked_labels_train_but_give_no_estimate_of_precision():
    domain = empty_domain()
    with_quality_labels(domain, random=False)
    version = retrained(domain)
    assert (version.active, version.metrics, version.evaluation["random"]) == (True, {}, False)


def test_a_job_that_is_killed_while_mining_goes_on_without_training_again(matched, monkeypatch):
    with_quality_labels(matched)
    queued = plans.start(plans.plan(matched, Options(trainer="head")), None)
    with monkeypatch.context() as patch:
        patch.setattr(analysis, "run_job", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            work_off(matched)
    work_off(matched)
    queued.refresh_from_db()
    assert (queued.status, matched.analysis.bundle) == ("done", matched.model_versions.get().bundle)
    assert "starting again" in " ".join(queued.log)
    assert run(matched, mine=True).bundle == matched.model_versions.get().bundle
    deleting.delete(matched)


def test_a_job_that_is_cancelled_while_training_leaves_no_version(domain):
    def cancelling(stage, done=0, total=0):
        if stage == "Training on all the labels":
            raise Cancelled("Cancelled.")

    params = plans.params(plans.plan(domain, Options(trainer="head")))
    with pytest.raises(Cancelled):
        jobs.run_here(Job.Kind.RETRAIN, domain, params, job.run_job, cancelling)
    assert not domain.model_versions.exists()


def test_a_rollback_during_training_is_not_overruled(domain):
    first = retrained(domain)

    def meanwhile(stage, done=0, total=0):
        if stage == "Saving the version":
            versions.roll_back(first)

    params = plans.params(plans.plan(domain, Options(trainer="head")))
    assert not jobs.run_here(Job.Kind.RETRAIN, domain, params, job.run_job, meanwhile)["active"]


def test_match_labels_fine_tune_the_matcher_and_the_same_key_points_are_matched_again(matched):
    with_match_labels(matched)
    before, shipped = published(matched), matched.bundle
    version = retrained(matched, part=MATCH, precision=0.9, epochs=2, remine=True)
    assert version.evaluation["cut"]["precision"] >= 0.9
    assert matched.analysis.threshold == version.evaluation["cut"]["threshold"]
    assert (published(matched), matched.bundle) == (before, version.bundle)
    # The next starts from the shipped towers again, and keeps to the precision asked for.
    again = retrained(matched, part=MATCH, epochs=2)
    assert (again.start, again.bundle) == (shipped, version.bundle)


@pytest.mark.parametrize(
    "options",
    [
        {"part": "sentiment"},
        {"trainer": "threshold"},
        {"trainer": "head", "checkpoint": "roberta-large"},
        {"trainer": "head", "epochs": 2},
        {"checkpoint": "a\0b"},
        {"precision": 0.9},
        {"part": MATCH, "precision": 90},
        {"part": MATCH, "precision": float("nan")},
        {"epochs": 0},
        {"epochs": 10**6},
        {"seed": 2**40},
    ],
)
def test_options_that_make_no_sense_are_refused(options):
    with pytest.raises(InputError):
        Options(**options)
