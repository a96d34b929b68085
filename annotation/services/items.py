"""Putting items into a campaign, each once and in a shuffled order."""

from collections.abc import Iterable
from random import Random

from django.db import connection
from django.db.models import Max

from annotation.models import Campaign, Item
from annotation.services import assignment

Identity = tuple[str, str, str]


def identity(text: str, key_point: str, category: str) -> Identity:
    """Two items that an annotator could not tell apart are one."""
    first, second, third = (" ".join(s.casefold().split()) for s in (text, key_point, category))
    return first, second, third


def identity_of(item: Item) -> Identity:
    return identity(item.text, item.key_point, item.category)


def known(campaign: Campaign) -> dict[Identity, int]:
    rows = campaign.items.filter(role__in=Item.LABELLED)
    columns = rows.values_list("pk", "text", "key_point", "category")
    return {identity(*texts): pk for pk, *texts in columns}


def add(campaign: Campaign, items: Iterable[Item]) -> int:
    """Store those that are new, and return how many. An item drawn again only gains the draws."""
    distinct: dict[Identity, Item] = {}
    for item in items:
        if (first := distinct.setdefault(identity_of(item), item)) is not item:
            first.draws += item.draws
    with assignment.locked(campaign.pk):
        campaign.refresh_from_db()
        present = known(campaign)
        again = {
            present[key]: it.draws for key, it in distinct.items() if it.draws and key in present
        }
        redrawn = campaign.items.in_bulk(again).values()
        for item in redrawn:
            item.draws += again[item.pk]
        Item.objects.bulk_update(redrawn, ["draws"])

        new = [item for key, item in distinct.items() if key not in present]
        random = Random(campaign.seed)
        random.shuffle(new)
        labelled = campaign.items.filter(role__in=Item.LABELLED)
        last = labelled.aggregate(last=Max("position", default=-1))["last"]
        for position, item in enumerate(new, last + 1):
            item.campaign, item.position = campaign, position
            item.needed = 1 if item.adaptive else campaign.judgments_per_item
        Item.objects.bulk_create(new)
        # Once people are at work the order must stand, or their runs would no longer overlap.
        if new and present and not campaign.launched:
            _shuffle(list(labelled.order_by("pk").values_list("pk", flat=True)), random)
        set_targets(campaign)
    return len(new)


def set_targets(campaign: Campaign) -> None:
    """Say how many judgments each item needs. The earliest are judged twice over.

    Adaptive items are left to `budgets.settle`.
    """
    labelled = campaign.items.filter(role__in=Item.LABELLED, adaptive=False)
    twice = campaign.consistency_items
    for rows, role, times in (
        (labelled.filter(position__lt=twice), Item.Role.CONSISTENCY, 2),
        (labelled.filter(position__gte=twice), Item.Role.REGULAR, 1),
    ):
        target = {"role": role, "needed": times * campaign.judgments_per_item}
        changing = rows.exclude(**target)
        judged = list(changing.exclude(kept=0).values_list("pk", flat=True))
        changing.update(**target)
        assignment.recount(campaign, judged)


def _shuffle(ids: list[int], random: Random) -> None:
    random.shuffle(ids)
    # bulk_update builds a CASE over all the rows, which takes minutes for a large campaign.
    with connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE annotation_item SET position = %s WHERE id = %s", [*enumerate(ids)]
        )
