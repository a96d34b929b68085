"""How fast people may join. The counts are in the database, so all web processes share them."""

from datetime import datetime, timedelta
from math import ceil
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotation.models import Batch, Entrance, Participant
from mining.errors import InputError


class Limit(NamedTuple):
    most: int
    within: timedelta


PER_CAMPAIGN = Limit(600, timedelta(minutes=1))
# Room for an office of 200 twice over, and too little for one address to fill a campaign's.
PER_ADDRESS = Limit(500, timedelta(minutes=10))
PER_PERSON = Limit(30, timedelta(minutes=1))


class CrowdedError(InputError):
    def __init__(self, seconds: int) -> None:
        minutes = ceil(seconds / 60)
        wait = "a minute" if minutes == 1 else f"{minutes} minutes"
        super().__init__(f"Too many people are joining at once. Try again in {wait}.")
        self.seconds = seconds


def admit(participant: Participant, address: str | None) -> None:
    """Count a new batch, or refuse it. The caller holds the campaign's lock."""
    _check(PER_CAMPAIGN, Batch.objects.filter(participant__campaign=participant.campaign_id))
    last = participant.batches.last()
    if last and last.done:
        # Whoever has worked for their next batch is no part of a flood.
        return
    _check(PER_PERSON, participant.batches.filter(done=0))
    if address:
        place = salted_hmac(__name__, address, algorithm="sha256").hexdigest()
        _check(PER_ADDRESS, Entrance.objects.filter(place=place))
        Entrance.objects.filter(started__lte=timezone.now() - PER_ADDRESS.within).delete()
        Entrance.objects.create(place=place)


def _check(limit: Limit, rows: QuerySet[Batch] | QuerySet[Entrance]) -> None:
    since = timezone.now() - limit.within
    recent = rows.filter(started__gt=since).order_by("-started").values_list("started", flat=True)
    last_in: datetime
    for last_in in recent[limit.most - 1 : limit.most]:
        raise CrowdedError(ceil((last_in - since).total_seconds()))
