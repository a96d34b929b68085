"""Versions of a domain's key points."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Max

from mining.models import Domain, KeyPoint, KeyPointSet, SetEntry, Wording


@transaction.atomic
def create_set(
    domain: Domain, key_points: Sequence[tuple[str, str]], source: KeyPointSet.Source, **fields: Any
) -> KeyPointSet:
    """The next version, of (text, polarity) pairs. A key point that was here before keeps its id."""
    latest = domain.key_point_sets.aggregate(version=Max("version", default=0))["version"]
    created = domain.key_point_sets.create(version=latest + 1, source=source, **fields)
    known = {(w.text, w.polarity): w for w in Wording.objects.filter(key_point__domain=domain)}
    wordings = [
        known.get((text, polarity))
        or KeyPoint.objects.create(domain=domain).wordings.create(text=text, polarity=polarity)
        for text, polarity in dict.fromkeys(key_points)
    ]
    SetEntry.objects.bulk_create(
        SetEntry(key_point_set=created, wording=wording, position=position)
        for position, wording in enumerate(wordings)
    )
    return created


def wordings(key_point_set: KeyPointSet) -> list[Wording]:
    return [entry.wording for entry in key_point_set.entries.select_related("wording")]
