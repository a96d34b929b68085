"""The job that adapts the matcher, uses it only if it measures better, and then matches again."""

from typing import Any

from django.db import transaction

from mining.errors import InputError
from mining.models import Domain, ModelVersion
from mining.progress import Progress, job_log
from mining.services import analysis, bundles, versions
from mining.services.adapting import deciding, material, teaching
from mining.services.adapting.options import PART, Options, obstacle
from mining.services.retraining import switching
from mining.services.retraining.frozen import Labels


def run_job(domain: Domain, params: dict[str, Any], progress: Progress) -> dict[str, Any]:
    """`options` are the fields of `Options`. `labels`, a frozen set's id or None, only measure."""
    options = Options(**params["options"])
    version = versions.made_by_running_job(domain, PART)
    if version is None:
        stored = domain.label_sets.get(pk=params["labels"]) if params.get("labels") else None
        version = _adapt(domain, Labels.of(stored) if stored else Labels([]), options, progress)
    result = {"version": version.pk, "active": version.active}
    if options.rematch and version.active:
        result |= analysis.run_job(domain, switching.reanalysis(domain, PART), progress)
    return result


def _adapt(domain: Domain, labels: Labels, options: Options, progress: Progress) -> ModelVersion:
    if reason := obstacle(domain):
        raise InputError(reason)
    rival, current = versions.active(domain, PART), bundles.of_domain(domain, None, mining=True)
    # From the shipped towers every time, so that repeating the job never compounds a mistake.
    start = current.base or current
    in_use, shipped = bundles.load(current), bundles.load(start)
    labelled = {sentence for sentence, _ in labels.keys}
    found = material.gather(domain, in_use, options.pairs, labelled, options.seed, progress)
    taught = teaching.teach(found, shipped, in_use, options, progress)
    bundle = bundles.derive(start, PART, current.manifest["heads"][PART], taught.weights)

    by_labels = deciding.by_labels(domain, labels, current, bundle, options.seed, progress)
    bundle, measured = by_labels or (bundle, deciding.by_teacher(taught.against_teacher))
    evaluation = measured["evaluation"]
    evaluation |= {"teacher": taught.against_teacher, "against": rival and rival.number}
    # A later retraining aims for the precision that was last asked for.
    asked = {"precision": rival.settings.get("precision")} if rival else {}
    progress("Saving the version")
    # Together, so that a restart finds either no version or one that has been decided on.
    with transaction.atomic():
        objection = deciding.objection(evaluation, rival)
        if versions.active(domain, PART) != rival:
            objection = "Someone chose another matcher meanwhile, so that one stays."
        if objection:
            evaluation["notes"].append(objection)
        elif rival and rival.labels_id:
            evaluation["notes"].append(
                f"It replaced version {rival.number}, which was made from your match labels, "
                "because it does better on those. Retrain the matcher to have both, or roll back."
            )
        # It has no `labels`, since it learnt from none. So retraining may start from it.
        version = versions.record(
            domain,
            PART,
            ModelVersion.Trainer.TEACHER,
            seed=options.seed,
            settings=taught.settings | asked,
            start=start,
            bundle=bundle,
            **measured,
        )
        if not objection:
            versions.activate(version)
    job_log.info("%s: %s", version, objection or "now in use")
    return version
