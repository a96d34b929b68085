"""Versions of a domain's key points."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F, Max, QuerySet

from mining.errors import InputError
from mining.models import Analysis, Domain, Job, KeyPointSet, SetEntry, Wording
from mining.services import domains, jobs


class Point(NamedTuple):
    """A key point as plain values, whether of a stored set or of a draft."""

    id: int
    """Of its `KeyPoint`. For one that is new, take `domain.key_points.create().pk`."""
    text: str
    polarity: str
    merged: tuple[tuple[int, str], ...] = ()
    """The id and text of all that were merged into it. Their sentences and overrides follow it."""
    theme: str = ""


class Phrasing(NamedTuple):
    """A text that is matched on behalf of the key point at `place` in a list."""

    place: int
    text: str
    polarity: str


def phrasings(chosen: Sequence[Point]) -> list[Phrasing]:
    """A key point scores as the best of its own wording and of those merged into it."""
    return [
        Phrasing(place, text, point.polarity)
        for place, point in enumerate(chosen)
        for text in (point.text, *(text for _, text in point.merged))
    ]


def points(key_point_set: KeyPointSet) -> list[Point]:
    return [
        Point(
            it.wording.key_point_id,
            it.wording.text,
            it.wording.polarity,
            tuple((pk, text) for pk, text in it.merged),
            it.theme,
        )
        for it in key_point_set.entries.select_related("wording")
    ]


def wordings(key_point_set: KeyPointSet) -> list[Wording]:
    return [entry.wording for entry in key_point_set.entries.select_related("wording")]


@transaction.atomic
def create_set(
    domain: Domain, key_points: Sequence[tuple[str, str]], source: KeyPointSet.Source, **fields: Any
) -> KeyPointSet:
    """The next version, of (text, polarity) pairs. A key point seen before keeps its id."""
    stored = Wording.objects.filter(key_point__domain=domain).order_by("pk")
    known = {(it.text, it.polarity): it.key_point_id for it in stored}
    entries = SetEntry.objects.filter(key_point_set__domain=domain).order_by("pk")
    themes = dict(entries.values_list("wording__key_point", "theme"))
    chosen: dict[int, Point] = {}
    for pair in dict.fromkeys(key_points):
        pk = known.get(pair)
        # Two wordings that one key point has had cannot both be it now.
        if pk is None or pk in chosen:
            pk = domain.key_points.create().pk
        chosen[pk] = Point(pk, *pair, theme=themes.get(pk, ""))
    return _store(domain, list(chosen.values()), source=source, **fields)


@transaction.atomic
def freeze(domain: Domain, approved: Sequence[Point]) -> KeyPointSet:
    """Store an approved draft as the next version. Readers see nothing of it until `publish`."""
    if domain.key_points.filter(pk__in=[point.id for point in approved]).count() != len(approved):
        raise InputError("Each key point must be of this domain, and be listed once.")
    return _store(domain, approved, source=KeyPointSet.Source.CURATED)


def publish(key_point_set: KeyPointSet, user: Any) -> Job:
    """Queue a matching of this set, new or old. Readers switch to it once that is whole."""
    params = {"key_point_set": key_point_set.pk}
    return jobs.start(Job.Kind.ANALYSE, key_point_set.domain, params, user)


def lasting(domain: Domain) -> QuerySet[KeyPointSet]:
    """All versions but one that a job under way has made, and would delete if it were cancelled."""
    running = Analysis.objects.filter(finished=None, started__lte=F("key_point_set__created"))
    return domain.key_point_sets.exclude(pk__in=running.values("key_point_set"))


def offered(domain: Domain) -> KeyPointSet | None:
    """What a re-mine has found since the approved set that readers see, and so did not replace."""
    current = domain.analysis.key_point_set if domain.analysis else None
    if current is None or not current.approved:
        return None
    newer = domain.key_point_sets.filter(version__gt=current.version, analyses=None)
    return newer.filter(source=KeyPointSet.Source.MINED).order_by("version").last()


def _store(domain: Domain, chosen: Sequence[Point], **fields: Any) -> KeyPointSet:
    # The editor and a job may both be taking the next version number.
    domains.lock(domain)
    latest = domain.key_point_sets.aggregate(version=Max("version", default=0))["version"]
    created = domain.key_point_sets.create(version=latest + 1, **fields)
    for position, (pk, text, polarity, merged, theme) in enumerate(chosen):
        wording, _ = Wording.objects.get_or_create(key_point_id=pk, text=text, polarity=polarity)
        SetEntry.objects.create(
            key_point_set=created,
            wording=wording,
            position=position,
            merged=list(merged),
            theme=theme,
        )
    return created
