"""What a retraining would use and what it lacks, and starting it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from annotation.models import Campaign
from annotation.services import control
from annotation.services.retraining import gathering, precision
from mining.errors import InputError
from mining.kpa.calibration import MIN_SUPPORT
from mining.models import Domain, Job, KeyPointSet, ModelVersion
from mining.services import jobs
from mining.services.retraining import frozen
from mining.services.retraining.frozen import MIN_EACH, Labels
from mining.services.retraining.options import Options

Part, Trainer = ModelVersion.Part, ModelVersion.Trainer

ANSWERS: dict[str, tuple[str, str]] = {
    Part.KEY_POINT_QUALITY: ("good", "bad"),
    Part.MATCH: ("correct", "incorrect"),
}
_HOW = {
    Part.KEY_POINT_QUALITY: "Run a key point quality campaign, or approve a draft in the editor.",
    Part.MATCH: "Run a key point matching campaign, or correct matches in the summaries.",
}


@dataclass(frozen=True)
class Plan:
    domain: Domain
    options: Options
    labels: Labels
    missing: str
    """What to do before it can start, or nothing."""
    notes: list[str]

    @property
    def answers(self) -> tuple[str, str]:
        return ANSWERS[self.options.part]

    @property
    def sources(self) -> list[dict[str, Any]]:
        return self.labels.sources()


def plan(domain: Domain, options: Options, borrowed: Sequence[Domain] = ()) -> Plan:
    labels = gathering.gather(domain, options.part, borrowed)
    notes = [
        f"The labels of “{other}” are left out, because it is a sandbox."
        for other in borrowed
        if other.sandbox and other != domain
    ]
    own = (domain, *gathering.lenders(domain, borrowed))
    if _campaigns(own).filter(state=Campaign.State.RUNNING).exists():
        notes.append("A campaign is still running. Labels that come later are not used.")
    if options.remine and domain.analysis:
        notes.append(_afterwards(domain.analysis.key_point_set, options.part))
    return Plan(domain, options, labels, _missing(labels, options), notes)


def settled(domain: Domain, options: Options, borrowed: Sequence[Domain] = ()) -> Plan:
    """The plan once the latest judgments and exclusions have reached the labels."""
    for campaign in control.due() & _campaigns((domain, *borrowed)):
        control.review(campaign)
    return plan(domain, options, borrowed)


def start(chosen: Plan, user: Any) -> Job:
    return jobs.start(Job.Kind.RETRAIN, chosen.domain, params(chosen), user)


def params(chosen: Plan) -> dict[str, Any]:
    """The job's. The labels are frozen here, so that it trains on those that were shown."""
    domain, options = chosen.domain, chosen.options
    if chosen.missing:
        raise InputError(chosen.missing)
    stored = frozen.freeze(domain, chosen.labels, domain.sandbox)
    found: dict[str, Any] = {"labels": stored.pk, "options": asdict(options)}
    if options.part == Part.MATCH:
        found["lowest"] = precision.lowest_sampled(domain)
    if options.trainer == Trainer.THRESHOLD and options.precision:
        # Where the page cannot answer from stored scores, the job scores the pairs itself.
        with suppress(InputError):
            if then := precision.Tradeoff(domain).ask(options.precision).then:
                found["threshold"] = then.cut.threshold
    return found


def _campaigns(domains: Iterable[Domain]) -> Any:
    linked = Campaign.domains.through.objects.filter(domain__in=domains)
    return Campaign.objects.filter(pk__in=linked.values("campaign"))


def _missing(labels: Labels, options: Options) -> str:
    if options.trainer == Trainer.THRESHOLD:
        drawn = int(np.count_nonzero(labels.draws))
        return precision.too_few(drawn) if drawn < MIN_SUPPORT else ""
    have = int(labels.positive.sum()), int((~labels.positive).sum())
    answers = ANSWERS[options.part]
    short = [
        f"{MIN_EACH - count} more labelled {answer}"
        for count, answer in zip(have, answers, strict=True)
        if count < MIN_EACH
    ]
    if not short:
        return ""
    items = "pairs" if options.part == Part.MATCH else "sentences"
    return (
        f"Retraining needs {MIN_EACH} {answers[0]} and {MIN_EACH} {answers[1]} {items}. Still "
        f"missing: {' and '.join(short)}. {_HOW[Part(options.part)]}"
    )


def _afterwards(current: KeyPointSet, part: str) -> str:
    if part == Part.MATCH:
        return "Afterwards the reviews are matched again, to the same key points."
    if current.approved:
        return "The approved key points stay. What the re-mine finds is offered in the editor."
    kind = "own list of" if current.source == KeyPointSet.Source.GIVEN else "unapproved"
    return f"The re-mine replaces your {kind} key points. History can bring them back."
