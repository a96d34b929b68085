"""Opening a batch by its key, where it stands, and ending it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from enum import StrEnum
from typing import Any

from django.db import connection
from django.http import Http404
from django.utils import timezone

from annotation.models import Batch, Campaign, Participant
from annotation.services.assignment import locked, release

# In the models' own order, which `from_db` relies on.
_OF_BATCH = ("id", "participant_id", "consent_id", "briefed", "size", "done", "exit", "reason")
_OF_PARTICIPANT = ("id", "campaign_id", "source", "user_id", "status", "qualified")


class Stage(StrEnum):
    CONSENT = "consent"
    GUIDELINES = "guidelines"
    QUALIFICATION = "qualification"
    WORKING = "working"
    WAITING = "waiting"
    ENDED = "ended"


def sql(statement: str, *values: Any) -> list[tuple[Any, ...]]:
    """For what runs at every answer, where the ORM spends ten times as long as the database."""
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return cursor.fetchall() if cursor.description else []


def find(key: str) -> tuple[int, int]:
    """The ids of its campaign and of the batch."""
    for campaign_id, batch_id in sql(
        """SELECT p.campaign_id, b.id FROM annotation_batch b
        JOIN annotation_participant p ON p.id = b.participant_id WHERE b.key = %s""",
        key,
    ):
        return campaign_id, batch_id
    raise Http404("There is no such batch.")


def opened(key: str) -> AbstractContextManager[Batch]:
    return opened_by_id(*find(key))


@contextmanager
def opened_by_id(campaign_id: int, batch_id: int) -> Iterator[Batch]:
    """The batch with its participant and campaign, all read under the campaign's lock.

    Only the columns that an answer needs are read. Django fetches any other when it is first used.
    """
    with locked(
        campaign_id, "id, task, state, lease_minutes, hourly_rate, seconds_per_item"
    ) as campaign:
        [(*own, source, user_id, status, qualified)] = sql(
            """SELECT b.participant_id, b.consent_id, b.briefed, b.size, b.done, b.exit, b.reason,
            p.source, p.user_id, p.status, p.qualified FROM annotation_batch b
            JOIN annotation_participant p ON p.id = b.participant_id WHERE b.id = %s""",
            batch_id,
        )
        batch = Batch.from_db(connection.alias, _OF_BATCH, (batch_id, *own))
        batch.participant = participant = Participant.from_db(
            connection.alias,
            _OF_PARTICIPANT,
            (batch.participant_id, campaign_id, source, user_id, status, qualified),
        )
        participant.campaign = campaign
        colleague = participant.source == Participant.Source.COLLEAGUE
        if colleague and not (participant.user and participant.user.is_active):
            raise Http404("There is no such batch.")
        yield batch


def stage(batch: Batch) -> Stage:
    if batch.exit:
        return Stage.ENDED
    if batch.consent_id is None:
        return Stage.CONSENT
    if not batch.briefed:
        return Stage.GUIDELINES
    return Stage.WORKING if batch.participant.qualified else Stage.QUALIFICATION


def obstacle(batch: Batch) -> Batch.Reason | None:
    """What keeps them from work, whichever items are left."""
    if batch.done >= batch.size:
        return Batch.Reason.DONE
    if batch.participant.qualified is False:
        return Batch.Reason.FAILED
    if batch.participant.status != Participant.Status.INCLUDED:
        return Batch.Reason.STOPPED
    if batch.campaign.state == Campaign.State.CLOSED:
        return Batch.Reason.FINISHED
    return None if batch.campaign.state == Campaign.State.RUNNING else Batch.Reason.PAUSED


def halt(batch: Batch, reason: Batch.Reason) -> None:
    """End the batch, unless the reason may pass and waiting costs them nothing."""
    if reason in {Batch.Reason.TAKEN, Batch.Reason.PAUSED} and not batch.paid:
        return
    # Whoever did any work leaves as completed, and so is paid, whatever cut it short.
    batch.exit = {
        Batch.Reason.DECLINED: Batch.Exit.NO_CONSENT,
        Batch.Reason.FAILED: Batch.Exit.FAILED_QUALIFICATION,
    }.get(reason, Batch.Exit.COMPLETED if batch.done else Batch.Exit.NO_WORK)
    batch.reason, batch.ended, batch.expires = reason, timezone.now(), None
    batch.save(update_fields=("exit", "reason", "ended", "expires"))
    release(batch.leases.all())


def completion_code(batch: Batch) -> str | None:
    return getattr(batch.campaign, f"code_{batch.exit}") if batch.exit and batch.paid else None
