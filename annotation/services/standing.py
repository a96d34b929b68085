"""Excluding, reinstating and withdrawing participants. Every change leaves a record."""

from typing import Any

from annotation.models import Campaign, Participant
from annotation.services import assignment, labels
from mining.errors import InputError

Status = Participant.Status


def decide(participant: Participant, status: str, reason: str, user: Any) -> None:
    """An analyst's decision, which quality control then leaves alone."""
    if status not in Status.values:
        raise InputError(f"The status must be one of: {', '.join(Status.values)}.")
    if not reason.strip():
        raise InputError("Give a reason, for the audit trail.")
    with assignment.locked(participant.campaign_id):
        participant.overridden = True
        _change(participant, status, reason=reason.strip(), by=user)
    labels.refresh(participant.campaign, participant.judgments.values_list("item", flat=True))


def decide_automatically(participant: Participant, status: str, reason: str) -> None:
    with assignment.locked(participant.campaign_id):
        # An analyst or another worker may have been quicker.
        participant.refresh_from_db(fields=("status", "overridden"))
        if not participant.overridden and participant.status not in (status, Status.WITHDRAWN):
            _change(participant, status, reason=reason, automatic=True)


def _change(participant: Participant, status: str, **record: Any) -> None:
    participant.status = status
    participant.save(update_fields=("status", "overridden"))
    participant.changes.create(status=status, **record)
    assignment.recount_participant(participant)
    Campaign.objects.filter(pk=participant.campaign_id).update(stale=True)
