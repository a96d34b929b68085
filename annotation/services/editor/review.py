"""Submitting a draft, commenting on it, and approving or returning it."""

from dataclasses import dataclass
from typing import Any

from django.contrib.auth import get_user_model
from django.db.models import Q

from annotation.models import Draft, Edit, EditorEvent
from annotation.services import analyst_labels
from annotation.services.editor import drafts
from annotation.services.editor.entries import kept, load
from mining.access import Role, allows
from mining.errors import ConflictError, InputError
from mining.models import Domain

Kind, Status = EditorEvent.Kind, Draft.Status
NOTE_CHARACTERS = 2000


@dataclass(frozen=True)
class Standing:
    """What one analyst's approval of a draft would be."""

    sole_author: bool
    coauthor: bool
    has_approved: bool
    solo_allowed: bool


def standing(draft: Draft, user: Any) -> Standing:
    authors = _authors(draft)
    return Standing(
        sole_author=authors == {user.pk},
        coauthor=authors > {user.pk},
        has_approved=user.pk in draft.approvers,
        solo_allowed=solo_allowed(draft.domain),
    )


def submit(draft: Draft, user: Any, revision: int, note: str = "") -> None:
    with drafts.changing(draft, revision):
        expect(draft, Status.EDITING, Status.RETURNED)
        if not kept(load(draft.entries)):
            raise InputError("The draft has no key points. Add some before you submit it.")
        draft.status, draft.submitter = Status.SUBMITTED, user
        drafts.record(draft, Kind.SUBMITTED, user, note=note)


def approve(draft: Draft, user: Any, revision: int, note: str = "") -> None:
    """A draft is approved once each of its authors has had somebody else's approval."""
    with drafts.changing(draft, revision):
        expect(draft, Status.SUBMITTED)
        own = standing(draft, user)
        if own.sole_author and not own.solo_allowed:
            raise InputError("Nobody approves their own work. Ask another analyst to review it.")
        if own.has_approved:
            raise InputError("You have approved the others’ edits. Yours need another analyst.")
        draft.approvers.append(user.pk)
        draft.self_approved = own.sole_author
        kind = Kind.COSIGNED if own.coauthor else Kind.APPROVED
        drafts.record(draft, Kind.SELF_APPROVED if own.sole_author else kind, user, note=note)
        if not own.coauthor or len(draft.approvers) > 1:
            draft.status = Status.APPROVED
            entries = load(draft.entries)
            texts = [point.text for point in kept(entries)]
            drops = [(it.text, it.dropped) for it in entries.values() if it.dropped]
            analyst_labels.record_approval(draft.domain, str(draft), texts, drops, user)


def ask_for_changes(draft: Draft, user: Any, revision: int, note: str = "") -> None:
    with drafts.changing(draft, revision):
        expect(draft, Status.SUBMITTED, Status.APPROVED)
        said = draft.events.filter(kind__in=(Kind.SUBMITTED, Kind.COMMENTED)).first()
        if not note and not (said and said.kind == Kind.COMMENTED):
            raise InputError("Say what should change, in a note or in comments on key points.")
        _reopen(draft, Status.RETURNED)
        drafts.record(draft, Kind.RETURNED, user, note=note)


def void(draft: Draft, user: Any) -> None:
    """What was submitted or approved is no longer what the draft says."""
    if draft.status in {Status.SUBMITTED, Status.APPROVED}:
        _reopen(draft, Status.EDITING)
        drafts.record(draft, Kind.VOIDED, user)


def comment(draft: Draft, user: Any, key_point: int, note: str) -> EditorEvent:
    with drafts.changing(draft):
        if key_point not in load(draft.entries):
            raise InputError("That key point is not in this draft.")
        if not note:
            raise InputError("Write the comment first.")
        return drafts.record(draft, Kind.COMMENTED, user, key_point=key_point, note=note)


def comments(draft: Draft) -> dict[int | None, list[EditorEvent]]:
    found: dict[int | None, list[EditorEvent]] = {}
    for event in draft.events.filter(kind=Kind.COMMENTED).order_by("pk"):
        found.setdefault(event.key_point, []).append(event)
    return found


def solo_allowed(domain: Domain) -> bool:
    last = domain.editor_events.filter(kind__in=(Kind.SOLO_ON, Kind.SOLO_OFF)).first()
    return last is not None and last.kind == Kind.SOLO_ON


def may_allow_solo(domain: Domain, user: Any) -> bool:
    """Only an admin can say that one of several analysts who see the domain works alone."""
    sees_it = Q(limited=False) | Q(domains=domain)
    analysts = get_user_model().objects.filter(sees_it, role=Role.ANALYST, is_active=True)
    return allows(Role.ADMIN, user) or not analysts.exclude(pk=user.pk).exists()


def allow_solo(domain: Domain, user: Any, allowed: bool) -> None:
    if allowed and not may_allow_solo(domain, user):
        raise InputError("There are other analysts. Ask one to review, or an admin to allow this.")
    if allowed != solo_allowed(domain):
        drafts.record(domain, Kind.SOLO_ON if allowed else Kind.SOLO_OFF, user)


def expect(draft: Draft, *statuses: Draft.Status) -> None:
    if draft.status not in statuses:
        needed = " or ".join(f"“{status.label}”" for status in statuses)
        raise ConflictError(f"That needs the status {needed}, not “{draft.get_status_display()}”.")


def _authors(draft: Draft) -> set[int | None]:
    edits = draft.edits.filter(state__in=(Edit.State.DONE, Edit.State.OVERTAKEN))
    return {draft.submitter_id, *edits.values_list("user", flat=True)} - {None}


def _reopen(draft: Draft, status: Draft.Status) -> None:
    draft.status, draft.approvers, draft.self_approved = status, [], False
    analyst_labels.withdraw(draft.domain, str(draft))
