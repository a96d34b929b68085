"""What a campaign will cost, and what it owes. Pay follows expected time, never quality."""

from collections import defaultdict
from decimal import Decimal
from math import ceil
from typing import NamedTuple

from django.db.models import Count, Max, Q, Sum

from annotation.models import Batch, Campaign, Item, Participant

READING_SECONDS = 120
"""What the consent page and the guidelines are expected to take."""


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
    # The rest of a budget goes on items that are not picked yet.
    judgments = max(judgments, campaign.budget)
    checks = campaign.items.filter(role=Item.Role.CHECK, retired=False).count()
    checks = min(checks, round(campaign.batch_size * campaign.check_share))
    real = max(1, campaign.batch_size - checks)
    # Nobody judges an item twice, so a small campaign needs more people than full batches.
    places = max(ceil(judgments / real), people)
    batch = min(campaign.budget or items, real) * campaign.batch_size // real
    minutes = ceil(batch * campaign.seconds_per_item / 60)
    cost = campaign.pay_for(judgments * campaign.batch_size // real)
    return Estimate(items, judgments, places, minutes, campaign.pay_for(batch), cost)


def earned(batch: Batch) -> Decimal:
    return batch.campaign.pay_for(_paid_items(batch))


def _paid_items(batch: Batch) -> int:
    """A batch that is cut short pays at least for getting ready, counted as so many items."""
    cut_short = batch.exit in {Batch.Exit.COMPLETED, Batch.Exit.NO_WORK} and batch.done < batch.size
    # A further batch takes over the earlier consent, and with it skips the preliminaries.
    if not (cut_short and batch.briefed and batch.consented and batch.consented >= batch.started):
        return batch.done
    tries = batch.participant.qualification_tries
    practice = sum(len(each["answers"]) for each in tries if each["batch"] == batch.pk)
    reading = ceil(READING_SECONDS / batch.campaign.seconds_per_item)
    return max(batch.done, min(batch.size, reading + practice))


def report(campaign: Campaign) -> list[Payment]:
    """Everyone who earned anything, also if excluded or withdrawn. Check items are paid too."""
    worked = defaultdict(list)
    batches = Batch.objects.filter(Q(done__gt=0) | Q(briefed=True), participant__campaign=campaign)
    for batch in batches.select_related("participant__user").order_by("participant"):
        batch.participant.campaign = campaign
        if _paid_items(batch):
            worked[batch.participant].append(batch)
    return [
        Payment(
            person.pseudonym,
            person.source,
            _payee(person),
            person.status,
            len(own),
            sum(batch.done for batch in own),
            round(sum(map(_paid_items, own)) * campaign.seconds_per_item / 60, 1),
            sum(map(earned, own), Decimal(0)),
            campaign.currency,
        )
        for person, own in worked.items()
    ]


def _payee(person: Participant) -> str:
    """An invited guest has no id but their browser's secret, so they go by their pseudonym."""
    if person.user:
        return person.user.get_username()
    return person.external_id if person.source in Participant.PLATFORMS else person.pseudonym
