"""Deleting a domain: saying what goes, hiding it in one step, and then removing it.

The domain's own row goes last. While it is there, any worker takes up the rest.
"""

from dataclasses import dataclass, field
from datetime import timedelta
from importlib import import_module
from typing import NamedTuple, Protocol, cast
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from mining.errors import InputError
from mining.models import Domain, Job, LabelSet, Review
from mining.services import cascade, checkpoints, files, leftovers, locks, overview
from mining.services.imports import cleanup
from mining.words import counted

# More is left to the workers, so that no request waits for it.
REVIEWS_AT_ONCE = 5000


class Line(NamedTuple):
    kind: str
    number: int
    text: str


@dataclass
class Plan:
    removes: list[Line] = field(default_factory=list)
    keeps: list[Line] = field(default_factory=list)
    obstacle: str = ""


class Holder(Protocol):
    """The module in `settings.DOMAIN_HOLDER`, for the app that this one may not import."""

    def obstacle(self, domain: Domain) -> str: ...
    def describe(self, domain: Domain) -> Plan: ...
    def hide(self, domain: Domain) -> None: ...
    def remove(self, domain: Domain) -> None: ...


def line(kind: str, number: int, nouns: str, rest: str = "") -> Line:
    return Line(kind, number, counted(number, nouns) + rest)


def plan(domain: Domain) -> Plan:
    standing, held = overview.standing(domain), _holder().describe(domain)
    of = f" of {counted(standing.businesses, 'business,businesses')}, with their sentences’ vectors"
    links = domain.shared_links.filter(revoked=None)
    removes = [
        line("reviews", standing.reviews, "review", of),
        line("imports", domain.imports.count(), "import", ", with any uploaded files"),
        line("key_point_sets", domain.key_point_sets.count(), "version", " of the key points"),
        line("analyses", domain.analyses.count(), "analysis,analyses", ", with every summary"),
        line("overrides", domain.overrides.count(), "corrected match,corrected matches"),
        line("model_versions", domain.model_versions.count(), "trained model"),
        line("shared_links", links.count(), "shared link", ", which will stop working"),
        *held.removes,
    ]
    why = " of other domains, whose models were trained on sentences and labels from this one"
    keeps = [line("label_sets", _borrowers(domain), "frozen label set", why), *held.keeps]
    return Plan(
        [it for it in removes if it.number], [it for it in keeps if it.number], _obstacle(domain)
    )


def delete(domain: Domain) -> bool:
    """Nobody sees it once this returns. Say whether all of it is already removed."""
    _hide(domain)
    # Only a domain that has met the models has anything in the stores that all domains share.
    shares = domain.analyses.exists() or domain.jobs.exclude(kind=Job.Kind.IMPORT).exists()
    to_read = Review.objects.all() if shares else Review.objects.filter(business__domain=domain)
    if to_read[REVIEWS_AT_ONCE:].exists():
        return False
    with locks.held("deleting", wait=False) as ours:
        return ours and _remove([domain], shares)


def resume(wait: bool = False) -> int:
    """Remove what is left of deleted domains, and return how many are thereby gone."""
    if not _hidden():
        return 0
    with locks.held("deleting", wait) as ours:
        hidden = _hidden()
        return len(hidden) if ours and hidden and _remove(hidden) else 0


def _holder() -> Holder:
    return cast("Holder", import_module(settings.DOMAIN_HOLDER))


def _hidden() -> list[Domain]:
    return list(Domain.with_deleted.exclude(deleted=None))


def _borrowers(domain: Domain) -> int:
    others = LabelSet.objects.exclude(domain=domain).values_list("sources", flat=True)
    return sum(any(it["name"].startswith(f"{domain}: ") for it in sources) for sources in others)


def _obstacle(domain: Domain) -> str:
    if domain.jobs.active().exists():
        return f"“{domain}” has a job under way. Cancel it or wait, then delete."
    return _holder().obstacle(domain)


@transaction.atomic
def _hide(domain: Domain) -> None:
    row = Domain.objects.filter(pk=domain.pk)
    # Whoever starts a job takes the same lock.
    if not row.select_for_update(no_key=True):
        return
    if obstacle := _obstacle(domain):
        raise InputError(obstacle)
    _holder().hide(domain)
    domain.shared_links.all().delete()
    # Its name is free at once.
    nameless = dict.fromkeys(("name", "slug"), f"deleted-{uuid4().hex}")
    blank: dict[str, object] = {"import_mapping": {}, "kept_columns": []}
    row.update(deleted=timezone.now(), analysis=None, bundle=None, **nameless, **blank)


def _empty(domain: Domain) -> None:
    """All but its own row. Files go first, since the rows say which are its."""
    files.discard_staged(f"opinions/{domain.pk}")
    files.delete_under(f"opinions/{domain.pk}")
    checkpoints.discard(domain)
    for record in domain.imports.all():
        cleanup.delete_uploads(record)
    _holder().remove(domain)
    cascade.delete_dependants(Domain, [domain.pk])


def _remove(domains: list[Domain], shares: bool = True) -> bool:
    for domain in domains:
        _empty(domain)
    if shares and not _clear_shared_stores():
        return False
    cascade.delete(Domain.with_deleted.filter(pk__in=[it.pk for it in domains]))
    return True


def _clear_shared_stores() -> bool:
    """False if that must wait, because a job may be reading them."""
    if leftovers.busy():
        return False
    leftovers.discard_bundles(timedelta(0))
    leftovers.discard_scores(timedelta(0))
    if not leftovers.discard_vectors_of_lost_sentences():
        return False
    leftovers.discard_previews()
    return True
