"""Handing items out. Everything here runs under the campaign's lock."""

import random
from datetime import datetime, timedelta

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from annotation.crowd.policy import Policy, hide
from annotation.models import Batch, Item, Judgment, Lease
from annotation.models.items import HAS_ROOM
from annotation.services import budgets
from annotation.services.assignment import release
from mining.services.bulk import insert_rows

CHANCE = random.SystemRandom()


def expiry(batch: Batch) -> datetime:
    return timezone.now() + timedelta(minutes=batch.campaign.lease_minutes)


def lease_run(batch: Batch, held: int) -> None:
    """Lease the next run of items, with checks hidden in it."""
    campaign = batch.campaign
    policy = Policy(batch.size, campaign.check_share, campaign.min_shared)
    count = min(policy.run, batch.size - batch.done - held)
    _reclaim(batch)
    unseen = _unseen(batch)
    checks = list(unseen.filter(role=Item.Role.CHECK, retired=False).values_list("pk", flat=True))
    checks = CHANCE.sample(checks, min(len(checks), policy.checks_due(batch.done + held, count)))
    view = unseen.filter(HAS_ROOM).order_by("position", "pk").values_list("position", "pk")
    items = policy.choose(list(view[: policy.view]), count - len(checks))
    if not items:
        return
    # A run cut short keeps the usual share of checks.
    run = hide(checks[: len(checks) * len(items) // (count - len(checks))], items, CHANCE)
    # Their browser may still know a lapsed lease, so an item that comes back keeps that one.
    lapsed = batch.leases.filter(item__in=run)
    known = set(lapsed.values_list("item", flat=True))
    lapsed.update(state=Lease.State.HELD)
    fresh = [(batch.pk, item, Lease.State.HELD.value) for item in run if item not in known]
    insert_rows(Lease, ("batch", "item", "state"), fresh)
    Item.objects.filter(pk__in=items).update(leased=F("leased") + 1)
    batch.expires = expiry(batch)
    batch.save(update_fields=("expires",))


def on_offer(batch: Batch, most: int) -> int:
    """How many more items they could be leased just now, counting up to `most`."""
    return _unseen(batch).filter(HAS_ROOM)[:most].count()


def shortage(batch: Batch) -> Batch.Reason | None:
    """Why no item can be leased to them, if none can."""
    _reclaim(batch)
    unseen = _unseen(batch)
    if unseen.filter(HAS_ROOM).exists():
        return None
    taken = Lease.objects.filter(batch__in=_holders(batch), state=Lease.State.HELD)
    may_return = unseen.filter(pk__in=taken.values("item"), needed__gt=F("kept"))
    wait = may_return.exists() or budgets.more_to_come(batch.campaign)
    return Batch.Reason.TAKEN if wait else Batch.Reason.FINISHED


def _holders(batch: Batch) -> QuerySet[Batch]:
    """The campaign's other batches that may hold leases."""
    others = Batch.objects.filter(participant__campaign=batch.campaign).exclude(pk=batch.pk)
    return others.filter(expires__isnull=False)


def _reclaim(batch: Batch) -> None:
    """Leases lapse only when someone else wants work, so no timer is needed."""
    idle = list(_holders(batch).filter(expires__lt=timezone.now()).values_list("pk", flat=True))
    if idle:
        release(Lease.objects.filter(batch__in=idle))
        Batch.objects.filter(pk__in=idle).update(expires=None)


def _unseen(batch: Batch) -> QuerySet[Item]:
    """The items that this person has not judged or skipped, and does not hold."""
    person, item = batch.participant_id, OuterRef("pk")
    judged = Judgment.objects.filter(participant=person, item=item)
    offered = Lease.objects.filter(batch__participant=person, item=item)
    return batch.campaign.items.filter(
        ~Exists(judged), ~Exists(offered.exclude(state=Lease.State.LAPSED))
    )
