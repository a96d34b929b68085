"""The job: one of the four trainings, recorded as a version of the domain's models."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from mining.models import Domain, ModelVersion
from mining.models.versions import BEFORE, Part
from mining.neural.device import device
from mining.neural.tuning.settings import PAPER_CHECKPOINT
from mining.progress import Progress
from mining.services import bundles, checkpoints, versions
from mining.services.paper import argument_quality, language_model, matcher, sentiment, starting
from mining.services.paper.options import Options
from mining.services.paper.training import Training

TRAINERS: dict[str, Callable[[Training], None]] = {
    Part.LANGUAGE_MODEL: language_model.train,
    Part.SENTIMENT: sentiment.train,
    Part.MATCH: matcher.train,
    Part.ARGUMENT_QUALITY: argument_quality.train,
}


def run_job(domain: Domain, params: dict[str, Any], progress: Progress) -> dict[str, Any]:
    """`params` are those of `Options`."""
    options = Options.of(params)
    starting.check(domain, options)
    with checkpoints.workspace(domain, options.part) as work:
        version = versions.made_by_running_job(domain, options.part)
        if version is None:
            source, _ = source_of(domain, options)
            start = bundles.of_domain(domain, None, mining=True)
            run = Training(domain, options, source, start, work, progress)
            TRAINERS[options.part](run)
            progress("Saving the model")
            version = _record(run)
    if options.activate or _better_language_model(version):
        versions.activate(version)
    return {"version": version.pk, "active": version.active, "metrics": version.metrics}


def source_of(domain: Domain, options: Options) -> tuple[str, str]:
    """The checkpoint to start from, and the name that a version records for it."""
    fresh = PAPER_CHECKPOINT if options.part == Part.LANGUAGE_MODEL else None
    return versions.pretrained(domain, options.checkpoint or fresh)


def settings_of(domain: Domain, options: Options) -> dict[str, Any]:
    """All that decides a version, but for the data itself."""
    # A change to one part's own option must not make the others look out of date.
    names = {
        Part.LANGUAGE_MODEL.value: ("paper_split",),
        Part.SENTIMENT.value: ("paper_split", "sentences", "threshold"),
        Part.MATCH.value: ("data", "threshold", "key_points_read"),
        Part.ARGUMENT_QUALITY.value: ("data", "threshold"),
    }[options.part]
    asked = {name: getattr(options, name) for name in ("max_examples", *names)}
    return asked | asdict(options.tuning()) | {"checkpoint": source_of(domain, options)[1]}


def _record(run: Training) -> ModelVersion:
    part, name = run.options.part, checkpoints.store(run.result)
    head = run.head | {"checkpoint": name}
    return versions.record(
        run.domain,
        part,
        ModelVersion.Trainer.FULL,
        settings=settings_of(run.domain, run.options)
        | {"examples": run.examples, "device": device()},
        seed=run.options.tuning().seed,
        start=run.start,
        bundle=None if part == Part.LANGUAGE_MODEL else bundles.derive(run.start, part, head),
        checkpoint=name,
        metrics=run.metrics,
        evaluation={"notes": run.notes} if run.notes else {},
    )


def _better_language_model(version: ModelVersion) -> bool:
    """It changes no summary, only what later trainings start from, so it need not be asked for."""
    loss = version.metrics.get(language_model.LOSS)
    return loss is not None and loss < version.metrics[BEFORE.format(language_model.LOSS)]
