"""The paper's steps in order. Each is a job, and one whose result already stands is passed over."""

import time
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import NamedTuple

from annotation.crowd.tasks import MATCH, TASKS
from annotation.models import Campaign
from annotation.services import campaigns, sampling, sources
from mining.errors import InputError
from mining.kpa.presets import PAPER
from mining.models import Domain, Job, KeyPointSet, ModelVersion
from mining.models.versions import Part
from mining.progress import Progress
from mining.services import analysis, bundles, jobs, versions
from mining.services.monitor import BEAT_SECONDS
from mining.services.paper import running, starting, texts
from mining.services.paper.options import PARTS, Options


class Step(NamedTuple):
    result: ModelVersion | KeyPointSet | Campaign
    earlier: bool
    """An earlier run had already made it."""


def run(domain: Domain, options: Options, progress: Progress) -> Iterator[Step]:
    """Train, mine as RKPA-Base, and draft the two campaigns. `options.part` is not read."""
    asked = [replace(options, part=part, paper_split=True, activate=True) for part in PARTS]
    # Better to hear of a missing file now than after two days of adaptation.
    for each in asked:
        starting.check(domain, each)
    texts.reviews_of(domain, True, progress)
    for each in asked:
        adapted = each.part != Part.LANGUAGE_MODEL
        yield _train(domain, replace(each, checkpoint=None) if adapted else each, progress)
    earlier = _mined(domain)
    mined = earlier or _mine(domain, progress)
    if not (mined and mined.entries.exists()):
        notes = " ".join(mined.notes if mined else ())
        raise InputError(f"The paper's system found no key points in “{domain}”. {notes}")
    yield Step(mined, bool(earlier))
    for task in TASKS:
        yield _campaign(mined, task, progress)


def _train(domain: Domain, options: Options, progress: Progress) -> Step:
    wanted = running.settings_of(domain, options)
    known = versions.of_domain(domain).filter(part=options.part)
    if domain.reviews_changed:
        known = known.filter(created__gt=domain.reviews_changed)
    if found := next((it for it in known if wanted.items() <= it.settings.items()), None):
        versions.activate(found)
        return Step(found, earlier=True)
    done = jobs.run_here(Job.Kind.TRAIN, domain, options.params(), running.run_job, progress)
    return Step(versions.get(domain, done["version"]), earlier=False)


def _mine(domain: Domain, progress: Progress) -> KeyPointSet | None:
    params = {"mine": True, "preset": "paper"}
    jobs.run_here(Job.Kind.ANALYSE, domain, params, analysis.run_job, progress)
    return _mined(domain)


def _mined(domain: Domain) -> KeyPointSet | None:
    """The set that the paper's preset gave with the present models and reviews."""
    sets = domain.key_point_sets.filter(
        source=KeyPointSet.Source.MINED, bundle=bundles.of_domain(domain, None, mining=True)
    )
    # A killed analysis leaves its set behind, until the next one clears both away.
    sets = sets.exclude(pk__in=domain.analyses.filter(finished=None).values("key_point_set"))
    if domain.reviews_changed:
        sets = sets.filter(created__gt=domain.reviews_changed)
    return next((it for it in sets.order_by("-pk") if it.settings == asdict(PAPER)), None)


def _campaign(mined: KeyPointSet, task: str, progress: Progress) -> Step:
    domain = mined.domain
    subject = f"matches of version {mined.version}" if task == MATCH.name else "key point quality"
    name = f"{domain.name[:60]}: the paper's {subject}"
    campaign = Campaign.objects.filter(domains=domain, name=name, task=task).first()
    if campaign and campaign.samples.exclude(added=None).exists():
        return Step(campaign, earlier=True)
    campaign = campaign or campaigns.create(None, task, Campaign.Preset.PAPER, name=name)
    if not sources.drawing(campaign).exists():
        campaign.samples.all().delete()
        sources.extend(campaign, sources.Source(domains=[domain], key_point_sets=[mined]), None)
    for job in Job.objects.filter(pk__in=campaign.samples.values("job")):
        _see_through(job, progress)
    return Step(campaign, earlier=False)


def _see_through(job: Job, progress: Progress) -> None:
    """Do a queued sampling here, unless a worker has taken it: then wait for that."""
    while job.active:
        if claimed := jobs.claim(job.pk):
            jobs.run(claimed, sampling.run_job, progress)
        else:
            progress(f"Waiting for another job on {job.domain}")
            time.sleep(BEAT_SECONDS)
            jobs.recover()
        job.refresh_from_db()
    if job.status != Job.Status.DONE:
        raise InputError(job.error or "The drawing of the campaign's items was cancelled.")
