"""Starting, finding, locking and discarding drafts."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotation.models import Draft, Edit, EditorEvent, Verdict
from annotation.services import analyst_labels
from annotation.services.editor.entries import Entries, Entry, dump, load
from mining.errors import ConflictError, InputError
from mining.formats.key_points import checked
from mining.models import Domain, KeyPointSet, Salience, Wording
from mining.services import domains, key_points

Kind = EditorEvent.Kind


def get(domain: Domain, pk: int) -> Draft:
    return get_object_or_404(of(domain), pk=pk)


def of(domain: Domain) -> QuerySet[Draft]:
    return domain.drafts.select_related("source", "result", "submitter")


def current(domain: Domain) -> Draft | None:
    return of(domain).filter(closed=None).first()


@transaction.atomic
def start(
    domain: Domain,
    user: Any,
    source: KeyPointSet | None = None,
    given: Sequence[tuple[str, str]] = (),
) -> Draft:
    """A draft of a stored version, of (text, polarity) pairs, or else of nothing."""
    if source and given:
        raise InputError("Start from a version or from a list of key points, not both.")
    domains.lock(domain)
    if current(domain):
        raise ConflictError("This domain already has a draft. Work on that one, or discard it.")
    base = dump(_most_made_first(source)) if source else []
    parent = domain.drafts.filter(result=source).first() if source else None
    dismissed = parent.dismissed if parent else []
    draft = domain.drafts.create(source=source, base=base, entries=base, dismissed=dismissed)
    if given:
        entries: Entries = {}
        for text, polarity in checked(given):
            pk = identify(domain, text, polarity, entries)
            entries[pk] = Entry(pk, text, polarity)
        draft.entries, draft.revision = dump(entries), 1
        draft.save()
        # As an edit, since the list is this analyst's work and so not theirs to approve.
        summary = "Added a list of key points"
        Edit.objects.create(
            draft=draft, revision=1, user=user, summary=summary, before=[], after=draft.entries
        )
    record(draft, Kind.STARTED, user)
    return draft


def entries_of(version: KeyPointSet) -> Entries:
    """A version's key points, with those that were dropped on the way to it."""
    if draft := Draft.objects.filter(result=version).first():
        return load(draft.entries)
    points = key_points.points(version)
    entries = {it.id: Entry(it.id, it.text, it.polarity, theme=it.theme) for it in points}
    return entries | {
        pk: Entry(pk, text, heir.polarity, Verdict.Reason.REDUNDANT.value, heir.id)
        for heir in points
        for pk, text in heir.merged
    }


def identify(domain: Domain, text: str, polarity: str, taken: Collection[int]) -> int:
    """The id that this wording had in an earlier version, or else a new one."""
    used = Wording.objects.filter(entries__key_point_set__in=key_points.lasting(domain))
    known = used.filter(text=text, polarity=polarity)
    free = (pk for pk in known.order_by("-pk").values_list("key_point", flat=True))
    return next((pk for pk in free if pk not in taken), None) or domain.key_points.create().pk


@contextmanager
def changing(draft: Draft, revision: int | None = None) -> Iterator[None]:
    """Lock and refresh an open draft, and save it after. With `revision`, it must still be that."""
    with transaction.atomic():
        draft.refresh_from_db(from_queryset=Draft.objects.select_for_update())
        if draft.closed:
            raise ConflictError(f"This draft has been {draft.status}. Start a new one.")
        if revision not in {None, draft.revision}:
            raise ConflictError("The draft has been edited since you read it. Look at it again.")
        yield
        draft.save()


def discard(draft: Draft, user: Any) -> None:
    with changing(draft):
        draft.status, draft.closed = Draft.Status.DISCARDED, timezone.now()
        analyst_labels.withdraw(draft.domain, str(draft))
        record(draft, Kind.DISCARDED, user)


def record(about: Draft | Domain, kind: EditorEvent.Kind, user: Any, **fields: Any) -> EditorEvent:
    if isinstance(about, Draft):
        about, fields = about.domain, fields | {"draft": about}
    return about.editor_events.create(kind=kind, user=user, username=user.get_username(), **fields)


def _most_made_first(version: KeyPointSet) -> Entries:
    """Sorted once, at the start, so that rows stay put while their numbers change."""
    counts = Salience.objects.filter(analysis__key_point_set=version, business=None)
    made = dict(counts.order_by("analysis").values_list("wording__key_point", "reviews"))
    entries = entries_of(version).values()
    return {it.id: it for it in sorted(entries, key=lambda it: -made.get(it.id, -1))}
