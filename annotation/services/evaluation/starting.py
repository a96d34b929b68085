"""Asking for an evaluation, and finding those of a domain."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from annotation.models import Campaign, Configuration, Evaluation
from annotation.services.sources import MATCH_DRAWS
from mining.errors import InputError
from mining.models import Domain, Job, KeyPointSet, Review
from mining.services import jobs

Name = Configuration.Name

PRESETS = ("default", "paper")
MAX_SIZE = 5000


@dataclass(frozen=True)
class Request:
    configurations: Sequence[str] = ()
    """If none, all that the domain can run."""
    size: int = MATCH_DRAWS
    """Draws for each configuration."""
    preset: str = PRESETS[0]
    """How to mine."""
    judges: str = Campaign.Preset.CROWD
    """The campaigns' preset."""
    min_score: float | None = None
    """The paper's t_min; by default half of the threshold that summaries use."""


def start(domain: Domain, request: Request, user: Any) -> Job:
    """Queue the job that runs the configurations and samples them into draft campaigns."""
    return jobs.start(Job.Kind.EVALUATE, domain, params(domain, request), user)


def params(domain: Domain, request: Request) -> dict[str, Any]:
    """The job's parameters, once it is clear that it can run."""
    if not Review.objects.live().filter(business__domain=domain).exists():
        raise InputError(f"“{domain}” has no reviews to evaluate on. Import some first.")
    if not 1 <= request.size <= MAX_SIZE:
        raise InputError(f"Ask for 1 to {MAX_SIZE:,} pairs for each configuration.")
    if request.min_score is not None and not 0 <= request.min_score <= 1:
        raise InputError("The minimum match score must be from 0 to 1.")
    possible = available(domain)
    if not set(request.configurations) <= set(possible):
        raise InputError(
            f"“{domain}” can run {', '.join(possible)}. "
            f"{Name.MANUAL} needs key points that were approved in the editor."
        )
    names = [name for name in possible if name in (request.configurations or possible)]
    return asdict(request) | {"configurations": names}


def available(domain: Domain) -> list[str]:
    return [name for name in Name.values if name != Name.MANUAL or approved(domain)]


def approved(domain: Domain) -> KeyPointSet | None:
    """The approved set that readers see, or else the latest."""
    if domain.analysis and domain.analysis.key_point_set.approved:
        return domain.analysis.key_point_set
    return (
        domain.key_point_sets.filter(source=KeyPointSet.Source.CURATED).order_by("version").last()
    )


def of_domain(domain: Domain) -> QuerySet[Evaluation]:
    related = domain.evaluations.select_related("campaign", "quality_campaign")
    return related.prefetch_related("configurations")


def get(domain: Domain, pk: int) -> Evaluation:
    return get_object_or_404(of_domain(domain), pk=pk)


def judged_by(campaign: Campaign) -> Evaluation | None:
    either = Q(campaign=campaign) | Q(quality_campaign=campaign)
    return Evaluation.objects.filter(either).select_related("domain").first()


def last_job(domain: Domain) -> Job | None:
    return domain.jobs.filter(kind=Job.Kind.EVALUATE).first()
