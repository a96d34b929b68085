"""Editing a campaign's check and qualification items."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotation.crowd.tasks import MATCH
from annotation.models import Campaign, Item
from mining.errors import InputError

ROLES = (Item.Role.CHECK, Item.Role.QUALIFICATION)
FIELDS = ("role", "category", "text", "key_point", "expected", "explanation")
MAX_ITEMS = 500


def of(campaign: Campaign) -> QuerySet[Item]:
    return campaign.items.filter(role__in=ROLES, retired=False).order_by("role", "pk")


@transaction.atomic
def save(campaign: Campaign, replaces: Item | None = None, **fields: Any) -> Item:
    """An edit retires the old item, so that its judgments keep the text that was judged."""
    if replaces:
        retire(replaces)
        fields = {name: getattr(replaces, name) for name in FIELDS} | fields
    item = Item(campaign=campaign, random=False, **fields)
    if item.role not in ROLES:
        raise InputError(f"The role must be one of: {', '.join(ROLES)}.")
    if bool(item.key_point) != (campaign.task == MATCH.name):
        raise InputError("A match item needs a key point, and a quality item has none.")
    if not item.expected:
        raise InputError("Give the right answer to at least one question.")
    if of(campaign).count() >= MAX_ITEMS:
        raise InputError(f"A campaign has at most {MAX_ITEMS} such items. Remove some first.")
    item.expected = campaign.definition.validate(item.expected, partial=True)
    if not item.category:
        own = campaign.items.filter(role__in=Item.LABELLED)
        item.category = own.values_list("category", flat=True).first() or ""
    item.save()
    return item


def retire(item: Item) -> None:
    Item.objects.filter(pk=item.pk).update(retired=True)
