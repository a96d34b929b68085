"""Where a campaign's items come from: a sample of some domains' reviews, or a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.core.files import File
from django.db import transaction

from annotation.crowd import rounds
from annotation.crowd.tasks import MATCH
from annotation.formats.uploads import ItemRow
from annotation.models import Campaign
from annotation.services import budgets, uploads
from mining.errors import InputError
from mining.models import Domain, Job, KeyPointSet, Review
from mining.models.jobs import JobQuerySet
from mining.services import jobs

QUALITY_SENTENCES = 2000
MATCH_DRAWS = 400
MAX_SIZE = 50_000


@dataclass(frozen=True)
class Source:
    file: "File[bytes] | None" = None
    """If given, nothing is sampled."""
    domains: Sequence[Domain] = ()
    key_point_sets: Sequence[KeyPointSet] = ()
    """A domain with none among them is matched to its current set."""
    size: int | None = None
    """Sentences over all the domains, or else draws for each set."""
    min_score: float | None = None


def extend(campaign: Campaign, source: Source, user: Any) -> int | None:
    """Return how many items a file added. A sample's come later, from one job for each domain."""
    return add(campaign, source, read(campaign, source), user)


def read(campaign: Campaign, source: Source) -> list[ItemRow]:
    """Its file's rows, if it has one. Call it outside a transaction: a workbook is slow to read."""
    return uploads.read_items(campaign, source.file) if source.file else []


@transaction.atomic
def add(campaign: Campaign, source: Source, rows: Sequence[ItemRow], user: Any) -> int | None:
    """`extend`, once the file is `read`."""
    if campaign.state == Campaign.State.CLOSED:
        raise InputError("This campaign is closed. Reopen it to add items.")
    if source.file:
        join_domains(campaign, source.domains)
        return uploads.add_items(campaign, rows)
    matching = campaign.task == MATCH.name
    sets = source.key_point_sets if matching else ()
    domains = list(dict.fromkeys([*source.domains, *(chosen.domain for chosen in sets)]))
    if not domains:
        raise InputError("Choose a domain to draw items from, or upload a file of them.")
    join_domains(campaign, domains)
    usual = MATCH_DRAWS if matching else QUALITY_SENTENCES
    if campaign.budget:
        opening = rounds.opening(campaign.budget, campaign.judgments_per_item, campaign.min_shared)
        lists = max(len(domains), len(sets))
        usual = max(opening // lists, 1) if matching else max(opening, len(domains))
    for number, domain in enumerate(domains):
        if not Review.objects.live().filter(business__domain=domain).exists():
            raise InputError(f"“{domain}” has no reviews to draw from. Import some first.")
        share = len(range(number, source.size or usual, len(domains)))
        if size := (source.size or usual) if matching else share:
            sample = campaign.samples.create(domain=domain, size=size, min_score=source.min_score)
            if matching:
                sample.key_point_sets.set(
                    [s for s in sets if s.domain == domain] or [_current(domain)]
                )
            budgets.start_drawing(sample, domain, user)
    return None


def join_domains(campaign: Campaign, domains: Sequence[Domain]) -> None:
    campaign.domains.add(*domains)
    kinds = set(campaign.domains.values_list("sandbox", flat=True))
    if campaign.judgments.exists():
        kinds.add(campaign.sandbox)
    if len(kinds) > 1:
        raise InputError("Sandbox domains and real ones cannot share a campaign. Choose one kind.")
    if kinds:
        campaign.sandbox = kinds.pop()
        campaign.save(update_fields=("sandbox",))


def cancel(campaign: Campaign) -> None:
    for job in drawing(campaign):
        jobs.cancel(job)


def _current(domain: Domain) -> KeyPointSet:
    if domain.analysis is None:
        raise InputError(f"“{domain}” has no key points yet. Analyse it first.")
    return domain.analysis.key_point_set


def drawing(campaign: Campaign) -> JobQuerySet:
    return Job.objects.active().filter(pk__in=campaign.samples.values("job"))
