"""What a campaign will cost, and what it owes. Pay follows expected time, never quality."""

from collections import defaultdict
from decimal import Decimal
from math import ceil
from typing import NamedTuple

from django.db.models import Count, Max, Sum

from annotation.models import Batch, Campaign, Item, Participant


class Estimate(NamedTuple):
    items: int
    judgments: int
    places: int
    """Batches to offer on a crowd platform, if nobody drops out or is excluded."""
    minutes: int
    """For one batch."""
    pay_per_batch: Decimal
    cost: Decimal


class Payment(NamedTuple):
    annotator: str
    source: str
    participant_id: str
    status: str
    batches: int
    items: int
    minutes: float
    amount: Decimal
    currency: str


def estimate(campaign: Campaign) -> Estimate:
    items, judgments, people = (
        campaign.items.filter(role__in=Item.LABELLED)
        .aggregate(a=Count("pk"), b=Sum("needed", default=0), c=Max("needed", default=0))
        .values()
    )
    checks = campaign.items.filter(role=Item.Role.CHECK, retired=False).count()
    checks = min(checks, round(campaign.batch_size * campaign.check_share))
    real = max(1, campaign.batch_size - checks)
    # Nobody judges an item twice, so a small campaign needs more people than full batches.
    places = max(ceil(judgments / real), people)
    batch = min(items, real) * campaign.batch_size // real
    minutes = ceil(batch * campaign.seconds_per_item / 60)
    cost = campaign.pay_for(judgments * campaign.batch_size // real)
    return Estimate(items, judgments, places, minutes, campaign.pay_for(batch), cost)


def report(campaign: Campaign) -> list[Payment]:
    """Everyone who answered anything, also if excluded or withdrawn. Check items are paid too."""
    done = defaultdict(list)
    worked = Batch.objects.filter(participant__campaign=campaign, done__gt=0)
    for batch in worked.select_related("participant__user").order_by("participant"):
        done[batch.participant].append(batch.done)
    return [
        Payment(
            person.pseudonym,
            person.source,
            _payee(person),
            person.status,
            len(sizes),
            sum(sizes),
            round(sum(sizes) * campaign.seconds_per_item / 60, 1),
            sum(map(campaign.pay_for, sizes), Decimal(0)),
            campaign.currency,
        )
        for person, sizes in done.items()
    ]


def _payee(person: Participant) -> str:
    """An invited guest has no id but their browser's secret, so they go by their pseudonym."""
    if person.user:
        return person.user.get_username()
    return person.external_id if person.source in Participant.PLATFORMS else person.pseudonym
