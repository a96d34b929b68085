"""Items and judgments from files. A file is read whole first, so a bad row stores nothing."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple, TypeVar

from django.core.files import File
from django.utils import timezone

from annotation.crowd.tasks import Task
from annotation.formats import uploads
from annotation.formats.uploads import ItemRow
from annotation.models import Campaign, Item, Judgment, Participant
from annotation.services import assignment, control, items
from mining.errors import InputError
from mining.formats.sources import saved
from mining.services import locks
from mining.services.bulk import batched

Rows = TypeVar("Rows")

JUDGMENTS_AT_ONCE = 1000


class Imported(NamedTuple):
    judgments: int
    items: int
    repeated: int
    """Rows left out because that annotator had already judged that item."""


def read_items(campaign: Campaign, upload: "File[bytes]") -> list[ItemRow]:
    return _read(upload, uploads.read_items, campaign.definition)


def import_judgments(campaign: Campaign, upload: "File[bytes]") -> Imported:
    """Items that the campaign lacks are added. Judgments beyond an item's target are spares.

    They are stored a part at a time. If that is cut short, the same file completes it.
    """
    rows = _read(upload, uploads.read_judgments, campaign.definition)
    # Or a worker could exclude somebody on a part of the file.
    with locks.held(control.LOCK):
        with assignment.locked(campaign.pk):
            added = add_items(campaign, [row.item for row in rows if row.item.sentence])
            item_ids = _find(campaign, [row.item for row in rows])
            people = _people(campaign, {row.annotator for row in rows})
        began = timezone.now()
        judgments = (
            Judgment(
                campaign=campaign,
                participant_id=people[rows[place].annotator],
                item_id=item_ids[place],
                answers=rows[place].answers,
                answered=began + timedelta(microseconds=place),
            )
            # By item, so that each is counted once. `answered` keeps the file's order.
            for place in sorted(range(len(rows)), key=item_ids.__getitem__)
        )
        stored = sum(_store(campaign, part) for part in batched(judgments, JUDGMENTS_AT_ONCE))
    control.review(campaign)
    return Imported(stored, added, len(rows) - stored)


def _store(campaign: Campaign, judgments: list[Judgment]) -> int:
    """Those that are an annotator's first of their item. Return how many."""
    item_ids = {it.item_id for it in judgments}
    with assignment.locked(campaign.pk):
        seen = set(Judgment.objects.filter(item__in=item_ids).values_list("participant", "item"))
        new = []
        for it in judgments:
            if (pair := (it.participant_id, it.item_id)) not in seen:
                seen.add(pair)
                new.append(it)
        Judgment.objects.bulk_create(new)
        assignment.recount(campaign, item_ids)
    return len(new)


def _read(upload: "File[bytes]", reader: Callable[[Path, Task], Rows], task: Task) -> Rows:
    with saved(upload) as path:
        return reader(path, task)


def add_items(campaign: Campaign, rows: Sequence[ItemRow]) -> int:
    """A row belongs to the domain that its category names, or else to the campaign's only one."""
    domains = {domain.name.casefold(): domain for domain in campaign.domains.all()}
    only = next(iter(domains.values())) if len(domains) == 1 else None
    present = _Index(campaign)
    return items.add(
        campaign,
        [
            Item(
                text=row.sentence,
                key_point=row.key_point,
                category=row.category or (only.name if only else ""),
                domain=domains.get(row.category.casefold(), only),
                external_id=row.item,
            )
            for row in dict.fromkeys(rows)
            if present.find(row) is None
        ],
    )


def _find(campaign: Campaign, rows: Sequence[ItemRow]) -> list[int]:
    index, found = _Index(campaign), []
    for number, row in enumerate(rows, 1):
        if (pk := index.find(row)) is None:
            raise InputError(
                f"Row {number:,} names the item “{row.item}”, which this campaign does not have. "
                "Upload the items first, or add a sentence column."
            )
        found.append(pk)
    return found


class _Index:
    """A campaign's items by their texts, with or without the category, and by their ids."""

    def __init__(self, campaign: Campaign) -> None:
        known = items.known(campaign)
        self._texts = {(text, point, ""): pk for (text, point, _), pk in known.items()} | known
        uploaded = campaign.items.exclude(external_id="").values_list("external_id", "pk")
        # Where items came with ids, a number must not be taken for one of ours.
        self._ids = dict(uploaded) or {str(pk): pk for pk in known.values()}

    def find(self, row: ItemRow) -> int | None:
        return (
            self._texts.get(items.identity(*row[1:])) if row.sentence else self._ids.get(row.item)
        )


def _people(campaign: Campaign, names: set[str]) -> dict[str, int]:
    """By name. A pseudonym from this campaign's own export is the person who bears it."""
    source = Participant.Source.IMPORTED

    def present() -> dict[str, int]:
        imported = campaign.participants.filter(source=source).values_list("external_id", "pk")
        return dict([*campaign.participants.values_list("pseudonym", "pk"), *imported])

    Participant.objects.bulk_create(
        Participant(campaign=campaign, source=source, external_id=name)
        for name in sorted(names - present().keys())
    )
    return present()
