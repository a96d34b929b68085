"""The job that trains a version, uses it unless it is worse, and then mines again."""

from typing import Any

from django.db import transaction

from mining.models import Domain, KeyPointSet, ModelVersion
from mining.progress import Progress, job_log
from mining.services import analysis, checkpoints, key_points, versions
from mining.services.retraining import matcher, quality, switching
from mining.services.retraining.frozen import Labels
from mining.services.retraining.options import Options
from mining.services.retraining.trial import NEW, Trial, judged

# The rest wait for someone to choose them.
_ACCEPTED = ("better", "unclear", None)


def run_job(domain: Domain, params: dict[str, Any], progress: Progress) -> dict[str, Any]:
    """`labels` is a frozen set's id, and `options` the fields of `Options`."""
    options = Options(**params["options"])
    version = versions.made_by_running_job(domain, options.part)
    if version is None:
        version = _train(domain, options, params, progress)
    result: dict[str, Any] = {"version": version.pk, "active": version.active}
    if not (options.remine and version.active):
        return result
    before = switching.last_mined(domain)
    wanted = switching.reanalysis(domain, options.part)
    result |= analysis.run_job(domain, wanted, progress)
    if wanted["mine"]:
        old, new = _texts(before), _texts(switching.last_mined(domain))
        result["gained"] = [text for text in new if text not in old]
        result["lost"] = [text for text in old if text not in new]
    return result


def _train(
    domain: Domain, options: Options, params: dict[str, Any], progress: Progress
) -> ModelVersion:
    stored = domain.label_sets.get(pk=params["labels"])
    trial = Trial(domain, Labels.of(stored), options, progress)
    job_log.info("Training on %s", stored)
    rival = versions.active(domain, options.part)
    with checkpoints.workspace(domain, options.part) as work:
        if options.part == ModelVersion.Part.MATCH:
            outcome = matcher.train(trial, params["lowest"], params.get("threshold"))
        else:
            outcome = quality.train(trial, work)
        progress("Comparing with the model in use")
        measured = judged(trial.labels, outcome, options.seed)
        measured["evaluation"]["against"] = rival and rival.number
        trained = outcome.trainer != ModelVersion.Trainer.THRESHOLD
        progress("Saving the version")
        # Together, so that a restart finds either no version or one that has been decided on.
        with transaction.atomic():
            version = versions.record(
                domain,
                options.part,
                outcome.trainer,
                labels=stored,
                seed=options.seed,
                settings=outcome.settings,
                start=outcome.start,
                bundle=outcome.bundle,
                checkpoint=outcome.checkpoint,
                held_out=outcome.scores[NEW].tolist() if trained else [],
                **measured,
            )
            _decide(version, rival)
    return version


def _decide(version: ModelVersion, rival: ModelVersion | None) -> None:
    verdict = version.evaluation.get("verdict")
    if verdict not in _ACCEPTED:
        why = "is worse than" if verdict == "worse" else "could not be compared with"
        job_log.info("%s %s the model in use, so it was not activated", version, why)
    elif versions.active(version.domain, version.part) != rival:
        job_log.info("Someone chose another model meanwhile, so %s was not activated", version)
    else:
        versions.activate(version)
        job_log.info("%s is now in use", version)


def _texts(chosen: KeyPointSet | None) -> list[str]:
    return [point.text for point in key_points.points(chosen)] if chosen else []
