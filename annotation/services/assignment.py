"""Which judgments count, and so which items still have room."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.http import Http404

from annotation.models import Campaign, Item, Judgment, Lease, Participant
from mining.services.bulk import batched

ITEMS_AT_ONCE = 500


@contextmanager
def locked(campaign_id: int, columns: str = "*") -> Iterator[Campaign]:
    """A transaction in which nobody else hands out or counts this campaign's work."""
    # SQLite has no row locks: there, a transaction takes the one write lock as it begins.
    query = f"SELECT {columns} FROM annotation_campaign WHERE id = %s"  # noqa: S608
    if connection.vendor == "postgresql":
        query += " FOR NO KEY UPDATE"
    with transaction.atomic():
        if not (found := list(Campaign.objects.raw(query, [campaign_id]))):
            raise Http404("This campaign has been deleted.")
        yield found[0]


def recount(campaign: Campaign, item_ids: Iterable[int] | None = None) -> None:
    """Keep each item's earliest `needed` judgments from included annotators.

    Spares step in first; an item still short is thereby back in the pool. Call it after importing
    judgments or changing `needed`. Without ids it covers the whole campaign.
    """
    if item_ids is None:
        item_ids = campaign.items.values_list("pk", flat=True)
    for part in batched(sorted(set(item_ids)), ITEMS_AT_ONCE):
        with locked(campaign.pk):
            _recount(part)


def recount_participant(participant: Participant) -> None:
    """Call it once an exclusion, reinstatement or withdrawal is saved."""
    if participant.status != Participant.Status.INCLUDED:
        with locked(participant.campaign_id):
            release(Lease.objects.filter(batch__participant=participant))
    recount(participant.campaign, participant.judgments.values_list("item", flat=True))


def release(leases: QuerySet[Lease]) -> None:
    """Give those still held back to the pool. The caller holds the lock."""
    held = leases.filter(state=Lease.State.HELD)
    counts = Counter(held.values_list("item", flat=True))
    for count in set(counts.values()):
        ids = [item for item, times in counts.items() if times == count]
        for part in batched(ids, ITEMS_AT_ONCE):
            Item.objects.filter(pk__in=part, leased__gt=0).update(leased=F("leased") - count)
    held.update(state=Lease.State.LAPSED)


def _recount(item_ids: list[int]) -> None:
    judgments = Judgment.objects.filter(item__in=item_ids)
    rows = judgments.order_by("answered", "pk").values_list(
        "pk", "item", "item__needed", "participant__status", "superseded", "kept"
    )
    counts: Counter[int] = Counter()
    changed: dict[bool, list[int]] = {True: [], False: []}
    for pk, item, needed, status, superseded, was_kept in rows:
        keep = status == Participant.Status.INCLUDED and not superseded and counts[item] < needed
        counts[item] += keep
        if keep != was_kept:
            changed[keep].append(pk)
    for keep, ids in changed.items():
        Judgment.objects.filter(pk__in=ids).update(kept=keep)
    for count in {counts[item] for item in item_ids}:
        ids = [item for item in item_ids if counts[item] == count]
        Item.objects.filter(pk__in=ids).exclude(kept=count).update(kept=count)
