"""Where each domain stands between its first import and its summaries."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Count, QuerySet
from django.shortcuts import get_object_or_404

from mining.access import Role, allows, is_limited
from mining.models import Domain, Job, KeyPointSet, Review


class Step(StrEnum):
    """The next useful thing to do in a domain."""

    IMPORT = "import"
    ANALYSE = "analyse"
    UPDATE = "update"
    CURATE = "curate"
    READ = "read"


@dataclass(frozen=True)
class Standing:
    """A domain with what it holds now, which may be more or less than its analysis saw."""

    domain: Domain
    reviews: int = 0
    businesses: int = 0
    busy: bool = False

    @property
    def next_step(self) -> Step:
        if not self.reviews:
            return Step.IMPORT
        if self.domain.analysis is None:
            return Step.ANALYSE
        if reviews_changed(self.domain):
            return Step.UPDATE
        return Step.READ if self.domain.analysis.key_point_set.approved else Step.CURATE


def domains_of(user: Any) -> QuerySet[Domain]:
    """Those that they may see. To them, any other does not exist."""
    if not allows(Role.ANALYST, user):
        return Domain.objects.none()
    return all_domains().filter(analysts=user) if is_limited(user) else all_domains()


def get_domain(user: Any, slug: str) -> Domain:
    return get_object_or_404(domains_of(user), slug=slug)


def key_point_sets_of(user: Any) -> QuerySet[KeyPointSet]:
    return KeyPointSet.objects.filter(domain__in=domains_of(user)).select_related("domain")


def get_key_point_set(user: Any, pk: int) -> KeyPointSet:
    return get_object_or_404(key_point_sets_of(user), pk=pk)


def check_may_create(user: Any) -> None:
    """Names are unique, so one that is refused would give away somebody else's domain."""
    if is_limited(user):
        raise PermissionDenied("Your account is limited to some domains. Ask an admin for another.")


def all_domains() -> QuerySet[Domain]:
    """For workers and commands, which act for nobody."""
    return Domain.objects.select_related("analysis__key_point_set", "analysis__bundle")


def standings(domains: list[Domain]) -> list[Standing]:
    counts = (
        Review.objects.live()
        .filter(business__domain__in=domains)
        .values_list("business__domain")
        .annotate(Count("pk"), Count("business", distinct=True))
    )
    held = {pk: (reviews, businesses) for pk, reviews, businesses in counts}
    busy = set(Job.objects.active().values_list("domain", flat=True))
    return [Standing(it, *held.get(it.pk, (0, 0)), busy=it.pk in busy) for it in domains]


def standing(domain: Domain) -> Standing:
    return standings([domain])[0]


def reviews_changed(domain: Domain) -> bool:
    """Whether an import, or its undoing, came too late for the current analysis."""
    analysis, changed = domain.analysis, domain.reviews_changed
    return analysis is not None and changed is not None and changed > analysis.started


def get_job(domain: Domain, job_id: int) -> Job:
    return get_object_or_404(domain.jobs, pk=job_id)


def jobs_to_show(domain: Domain) -> list[Job]:
    """The jobs under way in their order, after the last to end if that one failed."""
    ended = domain.jobs.filter(status__in=(Job.Status.DONE, Job.Status.FAILED)).first()
    failed = [ended] if ended and ended.status == Job.Status.FAILED else []
    return [*failed, *domain.jobs.active().order_by("pk")]
