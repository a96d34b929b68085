"""How long a campaign's link lets people in. Batches that have begun go on whatever happens."""

from datetime import timedelta

from django.utils import timezone

from annotation.models import Batch, Campaign
from annotation.models.campaigns import new_key
from mining.errors import InputError

DAYS = 30
MOST_DAYS = 365


def renew(campaign: Campaign, days: int = DAYS) -> None:
    """Let it work for so long from now. After a revocation, it is a new link."""
    if not 1 <= days <= MOST_DAYS:
        raise InputError(f"An invitation lasts from 1 to {MOST_DAYS} days.")
    _set(campaign, key_expires=timezone.now() + timedelta(days), key_revoked=False)


def revoke(campaign: Campaign) -> None:
    """For good: the next key is made now, and shown once the invitation is renewed."""
    _set(campaign, key=new_key(), key_replaced=timezone.now(), key_revoked=True)


def is_held_by(batch: Batch) -> bool:
    """Whether its guest came by the link that works now, and so may be shown it again."""
    campaign = batch.campaign
    replaced = campaign.key_replaced and campaign.key_replaced > batch.started
    return not (replaced or campaign.key_expired)


def _set(campaign: Campaign, **fields: object) -> None:
    Campaign.objects.filter(pk=campaign.pk).update(**fields)
    campaign.refresh_from_db()
