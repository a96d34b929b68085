"""The annotator's cycle: store an answer, and say what comes next."""

import json
from operator import attrgetter
from typing import Any

from django.db import connection
from django.utils import timezone

from annotation.crowd.tasks import Answers, is_correct
from annotation.models import Batch, Campaign, Item, Judgment, Lease, Participant
from annotation.services import leasing, pay
from annotation.services.batches import (
    Stage,
    completion_code,
    find,
    halt,
    obstacle,
    opened,
    opened_by_id,
    sql,
    stage,
)
from annotation.services.group_commit import committed
from mining.errors import InputError

PREFETCH = 10
MAX_VERSIONS = 20
SHOWN = ("id", "category", "text", "key_point")


def resume(key: str) -> dict[str, Any]:
    """Where the batch stands, with the items already seen in it."""
    with opened(key) as batch:
        given = Judgment.objects.filter(participant=batch.participant, batch=batch)
        answers = dict(given.order_by("pk").values_list("item", "answers"))
        seen = batch.leases.filter(state__in=(Lease.State.ANSWERED, Lease.State.SKIPPED))
        rows = seen.order_by("pk").values_list("pk", *(f"item__{n}" for n in SHOWN[1:]), "item")
        history = [_shown(row[:-1]) | {"answers": answers.get(row[-1])} for row in rows]
        _touch(batch)
        return _standing(batch) | {"history": history}


def submit(key: str, lease: int, answers: object, seconds: float | None = None) -> dict[str, Any]:
    """Store an answer, a change or (with no answers) a skip. Sending it again changes nothing."""
    campaign_id, batch_id = find(key)

    def work() -> dict[str, Any]:
        with opened_by_id(campaign_id, batch_id) as batch:
            _record(batch, lease, answers, seconds)
            _touch(batch)
            return _standing(batch)

    return committed(work, campaign_id)


def _record(batch: Batch, lease: int, answers: object, seconds: float | None) -> None:
    found = sql(
        """SELECT l.state, i.id, i.needed - i.kept, i.expected, j.id
        FROM annotation_lease l JOIN annotation_item i ON i.id = l.item_id
        LEFT JOIN annotation_judgment j
            ON j.item_id = i.id AND j.participant_id = %s AND NOT j.superseded
        WHERE l.id = %s AND l.batch_id = %s""",
        batch.participant_id,
        lease,
        batch.pk,
    )
    if not found:
        raise InputError("That item was not offered in this batch.")
    state, item, room, expected, earlier = found[0]
    kept = False
    if answers is not None:
        given, known = batch.campaign.definition.validate(answers), json.loads(expected)
        correct = is_correct(given, known) if known else None
        if earlier:
            _change(batch, Judgment.objects.get(pk=earlier), given, seconds, correct)
        else:
            kept = room > 0 and batch.participant.status == Participant.Status.INCLUDED
            now = connection.ops.adapt_datetimefield_value(timezone.now())
            sql(
                """INSERT INTO annotation_judgment (campaign_id, participant_id, batch_id, item_id,
                answers, seconds, correct, kept, superseded, answered, created)
                VALUES (%s, %s, %s, %s, %s, %s, %s, %s, false, %s, %s)""",
                *(batch.campaign.pk, batch.participant_id, batch.pk, item),
                *(json.dumps(given), seconds, correct, kept, now, now),
            )
    if state != Lease.State.ANSWERED:
        outcome = Lease.State.SKIPPED if answers is None else Lease.State.ANSWERED
        # Skipped and lapsed items can still be answered, but a batch pays no more than its size.
        batch.done += answers is not None and batch.done < batch.size
        sql("UPDATE annotation_lease SET state = %s WHERE id = %s", outcome.value, lease)
        sql(
            """UPDATE annotation_item SET kept = kept + %s,
            leased = CASE WHEN leased > 0 THEN leased - %s ELSE 0 END WHERE id = %s""",
            *(int(kept), int(state == Lease.State.HELD), item),
        )
    if batch.exit == Batch.Exit.NO_WORK and batch.done:
        # Their first answer was still on its way when the batch was cut short.
        halt(batch, Batch.Reason(batch.reason))


def _touch(batch: Batch) -> None:
    """Save its count, and renew its leases."""
    expires = connection.ops.adapt_datetimefield_value(leasing.expiry(batch))
    sql(
        """UPDATE annotation_batch
        SET done = %s, expires = CASE WHEN expires IS NOT NULL THEN %s END WHERE id = %s""",
        *(batch.done, expires, batch.pk),
    )


def _change(
    batch: Batch, earlier: Judgment, answers: Answers, seconds: float | None, correct: bool | None
) -> None:
    if answers == earlier.answers:
        return
    if batch.campaign.state == Campaign.State.CLOSED:
        raise InputError("This task has closed, so your first answer stands.")
    versions = Judgment.objects.filter(participant=batch.participant, item=earlier.item_id)
    if versions.count() >= MAX_VERSIONS:
        raise InputError(f"An item can be answered at most {MAX_VERSIONS} times.")
    versions.update(superseded=True, kept=False)
    Judgment.objects.create(
        campaign=batch.campaign,
        participant=batch.participant,
        batch=batch,
        item_id=earlier.item_id,
        answers=answers,
        seconds=max(seconds or 0, earlier.seconds or 0) or None,
        correct=correct,
        kept=earlier.kept,
        answered=earlier.answered,
    )


def _standing(batch: Batch) -> dict[str, Any]:
    items: list[dict[str, Any]] = []
    held, reason = 0, None
    if stage(batch) == Stage.WORKING:
        if not (reason := obstacle(batch)):
            items, held = _upcoming(batch)
            reason = None if items else leasing.shortage(batch)
        if reason:
            halt(batch, reason)
    return {
        "stage": Stage.WAITING if reason and not batch.exit else stage(batch),
        "reason": reason or batch.reason or None,
        "exit": batch.exit or None,
        "code": completion_code(batch),
        "done": batch.done,
        "size": _reachable(batch, held),
        "earned": str(pay.earned(batch)),
        "items": items,
    }


def _reachable(batch: Batch, held: int) -> int:
    """The batch's size, or less where fewer items remain for them."""
    if batch.exit:
        return batch.done
    if not held:
        return batch.size
    lacking = batch.size - batch.done - held
    return batch.size if lacking <= 0 else batch.done + held + leasing.on_offer(batch, lacking)


def _upcoming(batch: Batch) -> tuple[list[dict[str, Any]], int]:
    """The next items, and how many they hold in all."""
    wanted = min(PREFETCH, batch.size - batch.done)
    query = """SELECT l.id, i.category, i.text, i.key_point,
            (SELECT COUNT(*) FROM annotation_lease WHERE batch_id = %s AND state = 'held')
        FROM annotation_lease l JOIN annotation_item i ON i.id = l.item_id
        WHERE l.batch_id = %s AND l.state = 'held' ORDER BY l.id LIMIT %s"""
    rows = sql(query, batch.pk, batch.pk, wanted)
    # Topping up before the last few are used keeps the next item in the browser.
    if len(rows) < min(wanted, PREFETCH // 3):
        leasing.lease_run(batch, len(rows))
        rows = sql(query, batch.pk, batch.pk, wanted)
    return [_shown(row[:-1]) for row in rows], rows[0][-1] if rows else 0


def _shown(row: tuple[Any, ...]) -> dict[str, Any]:
    return dict(zip(SHOWN, row, strict=True))


def shown(item: Item) -> dict[str, Any]:
    """All that an annotator may see of an item."""
    return _shown(attrgetter(*SHOWN)(item))
