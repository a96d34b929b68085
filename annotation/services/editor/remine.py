"""Deciding what a re-mine has found that the curated set lacks."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction

from annotation.models import Draft, EditorEvent, Verdict
from annotation.services import evidence
from annotation.services.editor import commands, drafts, editing
from annotation.services.editor.entries import Entries, Entry, dropped, kept, load
from annotation.services.evidence.answers import Difference, Support
from mining.errors import InputError
from mining.models import Domain, KeyPointSet, Wording
from mining.services import key_points

ADD = "add"
DECISIONS = (ADD, *Verdict.Reason.values)


def waiting(domain: Domain) -> KeyPointSet | None:
    """What was mined after the approved set or the open draft, until it has been decided on."""
    offered = key_points.offered(domain)
    if offered is None and (draft := drafts.current(domain)):
        since = key_points.lasting(domain).filter(created__gt=draft.created).order_by("version")
        offered = since.filter(source=KeyPointSet.Source.MINED).last()
    decided = domain.editor_events.filter(kind=EditorEvent.Kind.DECIDED, key_point_set=offered)
    if offered is None or decided.exclude(draft__status=Draft.Status.DISCARDED).exists():
        return None
    return offered


def differences(domain: Domain, mined: KeyPointSet) -> list[Difference]:
    """Against the open draft, or else the set that readers see."""
    entries = _curated(domain)
    earlier = Wording.objects.filter(key_point__domain=domain).order_by("pk")
    replaced = [
        key_points.Point(it.key_point_id, it.text, it.polarity)
        for it in earlier
        if it.key_point_id in entries and entries[it.key_point_id].text != it.text
    ]
    retired = dropped(entries) + replaced
    return evidence.differences(domain, key_points.points(mined), kept(entries), retired)


def support(domain: Domain, new: Sequence[Difference]) -> dict[int, Support]:
    """How much each new key point would be made, were they all added."""
    entries = {it.id: Entry(it.id, it.text, it.polarity) for it in new}
    return evidence.evidence(domain, kept(_curated(domain) | entries)).key_points


@transaction.atomic
def decide(
    domain: Domain, mined: KeyPointSet, user: Any, decisions: Mapping[int, str]
) -> Draft | None:
    """Put the decisions in the open draft, or a new one, as one edit.

    A declined key point goes in as dropped, so that the next re-mine does not ask about it again.
    """
    points = {point.id: point for point in key_points.points(mined)}
    if decisions.keys() - points.keys() or set(decisions.values()) - set(DECISIONS):
        raise InputError(f"Decide on key points of that version, with: {', '.join(DECISIONS)}.")
    draft = None
    if decisions:
        draft = drafts.current(domain) or drafts.start(domain, user, _shown(domain))
        with drafts.changing(draft):
            entries, after = load(draft.entries), Entries()
            for pk, decision in decisions.items():
                if pk not in entries:
                    reason = "" if decision == ADD else decision
                    after[pk] = Entry(pk, points[pk].text, points[pk].polarity, reason)
            commands.check(entries | after)
            added = len(kept(after))
            summary = f"Added {added} and declined {len(after) - added} from the re-mine"
            editing.save(draft, user, summary, after)
    drafts.record(draft or domain, EditorEvent.Kind.DECIDED, user, key_point_set=mined)
    return draft


def _curated(domain: Domain) -> Entries:
    draft = drafts.current(domain)
    return load(draft.entries) if draft else drafts.entries_of(_shown(domain))


def _shown(domain: Domain) -> KeyPointSet:
    if domain.analysis is None:
        raise InputError("This domain has no key points yet to compare with. Analyse it first.")
    return domain.analysis.key_point_set
