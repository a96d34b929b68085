"""Renaming businesses, merging and parting them, and grouping them into regions.

A business keeps its key through all of it, and so later imports still find it.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from operator import attrgetter
from typing import Any

from django.db import transaction
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce, Lower
from django.shortcuts import get_object_or_404

from mining.errors import ConflictError, InputError
from mining.formats.cleaning import storable
from mining.formats.reviews import NAME_CHARACTERS
from mining.models import AnalysedReview, Business, Domain, Job, Match, Review, Sentence
from mining.models.reviews import SOURCE
from mining.services import recount, twins
from mining.services.imports import running
from mining.services.search import pattern

REGION_CHARACTERS = 100
MOST_AT_ONCE = 1000


def listed(domain: Domain, search: str = "") -> QuerySet[Business]:
    """Those that stand on their own, by name, each with its `size` and its `merged` ones."""
    rows = domain.businesses.filter(merged_into=None)
    for word in search.split():
        rows = rows.filter(Q(name__regex=pattern(word)) | Q(region__regex=pattern(word)))
    live = Review.objects.live().filter(business=OuterRef("pk")).values("business")
    size = Coalesce(Subquery(live.annotate(size=Count("pk")).values("size")), 0)
    return rows.annotate(size=size).prefetch_related("merged").order_by(Lower("name"), "pk")


def get(domain: Domain, pk: int) -> Business:
    return get_object_or_404(listed(domain), pk=pk)


def largest_first(domain: Domain, ids: Collection[int]) -> list[Business]:
    return sorted(listed(domain).filter(pk__in=ids), key=attrgetter("size"), reverse=True)


def regions(domain: Domain) -> list[str]:
    named = domain.businesses.filter(merged_into=None).exclude(region="")
    return sorted(set(named.values_list("region", flat=True)), key=str.casefold)


@transaction.atomic
def change(domain: Domain, pk: int, name: str | None = None, region: str | None = None) -> None:
    if name is not None:
        _rename(domain, get(domain, pk), name)
    if region is not None:
        set_region(domain, [pk], region)


@transaction.atomic
def set_region(domain: Domain, ids: Collection[int], region: str) -> None:
    """An empty name takes them out of any region."""
    region = _tidy(region)
    if len(region) > REGION_CHARACTERS:
        raise InputError(f"A region's name has at most {REGION_CHARACTERS} characters.")
    chosen = _chosen(domain, ids)
    others = domain.businesses.filter(merged_into=None).exclude(pk__in=ids)
    spellings = others.values_list("region", flat=True).distinct()
    chosen.update(
        region=next((it for it in spellings if it.casefold() == region.casefold()), region)
    )
    _revise(domain)


def merge(domain: Domain, ids: Collection[int], into: int, user: Any = None) -> None:
    """Count their reviews under one of them, at once. `part` takes it back."""
    others = set(ids) - {into}
    if not others:
        raise InputError("Choose two or more businesses to merge.")
    with _regrouping(domain, {into, *others}, user):
        home = _chosen(domain, {into, *others}).get(pk=into)
        domain.businesses.filter(Q(pk__in=others) | Q(merged_into__in=others)).update(
            merged_into=home
        )
        Review.objects.filter(business__in=others).update(filed_under=SOURCE, business=home)


def part(domain: Domain, pk: int, user: Any = None) -> None:
    """Make a merged business its own again, with every review that was filed under it."""
    business = get_object_or_404(domain.businesses, pk=pk)
    if business.merged_into_id is None:
        raise InputError(f"“{business}” is not merged into another business.")
    with _regrouping(domain, {pk, business.merged_into_id}, user):
        reviews = Review.objects.filter(business=business.merged_into_id, filed_under=business)
        reviews.update(business=business, filed_under=None)
        if _namesake(domain, pk, business.name):
            business.name = f"{business.name} ({business.key})"[:NAME_CHARACTERS]
        business.merged_into = None
        business.save()


def _rename(domain: Domain, business: Business, name: str) -> None:
    name = _tidy(name)
    if not 0 < len(name) <= NAME_CHARACTERS:
        raise InputError(f"A business needs a name of 1 to {NAME_CHARACTERS} characters.")
    if name != business.name:
        _revise(domain)
        if _namesake(domain, business.pk, name):
            raise InputError(
                f"There is already a business called “{name}”. If they are one, merge them."
            )
        business.name, business.renamed = name, True
        business.save(update_fields=("name", "renamed"))


def _namesake(domain: Domain, pk: int, name: str) -> bool:
    others = domain.businesses.filter(merged_into=None).exclude(pk=pk)
    return name.casefold() in map(str.casefold, others.values_list("name", flat=True))


def _tidy(text: str) -> str:
    return " ".join(storable(text).split())


def _chosen(domain: Domain, ids: Collection[int]) -> QuerySet[Business]:
    if not 0 < len(ids) <= MOST_AT_ONCE:
        raise InputError(f"Choose between 1 and {MOST_AT_ONCE:,} businesses.")
    chosen = domain.businesses.filter(pk__in=ids, merged_into=None)
    if chosen.count() != len(set(ids)):
        raise InputError("One of those businesses is not in this domain, or has been merged.")
    return chosen


def _revise(domain: Domain) -> None:
    if analysis := recount.locked(domain):
        recount.revise(analysis)


@contextmanager
def _regrouping(domain: Domain, ids: Collection[int], user: Any) -> Iterator[None]:
    """Reviews move among these businesses, and their matches and counts follow."""
    if len(ids) > MOST_AT_ONCE:
        raise InputError(f"Choose at most {MOST_AT_ONCE:,} businesses.")
    with transaction.atomic():
        analysis = recount.locked(domain)
        # A queued job has read nothing yet.
        kinds = Job.Kind.IMPORT, Job.Kind.ANALYSE
        if domain.jobs.filter(status=Job.Status.RUNNING, kind__in=kinds).exists():
            raise ConflictError("An import or analysis is under way. Try again when it is done.")
        shared = twins.of(domain)
        yield
        if analysis is None:
            return
        seen = AnalysedReview.objects.filter(analysis=analysis, business__in=ids)
        matches = Match.objects.filter(analysis=analysis, business__in=ids)
        before = recount.counted(matches)
        seen.update(business=Review.objects.filter(pk=OuterRef("review")).values("business"))
        owner = Sentence.objects.filter(pk=OuterRef("sentence")).values("review__business")
        matches.update(business=owner)
        changes = recount.counted(matches)
        changes.subtract(before)
        recount.shift(analysis, changes)
        recount.bases(analysis, ids)
        recount.revise(analysis)
        if twins.of(domain) != shared:
            running.mark_changed(domain, reviews=True)
            running.analyse_again(domain, user)
