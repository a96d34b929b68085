"""Items and judgments from files. A file is read whole first, so a bad row stores nothing."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from django.core.files import File

from annotation.crowd.tasks import Task
from annotation.formats import uploads
from annotation.formats.uploads import ItemRow
from annotation.models import Campaign, Item, Judgment, Participant
from annotation.services import assignment, control, items
from mining.errors import InputError
from mining.formats.sources import saved

Rows = TypeVar("Rows")


class Imported(NamedTuple):
    judgments: int
    items: int
    repeated: int
    """Rows left out because that annotator had already judged that item."""


def add_items(campaign: Campaign, upload: "File[bytes]") -> int:
    return _add(campaign, _read(upload, uploads.read_items, campaign.definition))


def import_judgments(campaign: Campaign, upload: "File[bytes]") -> Imported:
    """Items that the campaign lacks are added. Judgments beyond an item's target are spares."""
    rows = _read(upload, uploads.read_judgments, campaign.definition)
    with assignment.locked(campaign.pk):
        added = _add(campaign, [row.item for row in rows if row.item.sentence])
        item_ids = _find(campaign, [row.item for row in rows])
        people = _people(campaign, {row.annotator for row in rows})
        seen = set(campaign.judgments.values_list("participant", "item"))
        new = []
        for row, item in zip(rows, item_ids, strict=True):
            if (pair := (people[row.annotator], item)) not in seen:
                seen.add(pair)
                new.append(
                    Judgment(
                        campaign=campaign, participant_id=pair[0], item_id=item, answers=row.answers
                    )
                )
        Judgment.objects.bulk_create(new)
        assignment.recount(campaign, item_ids)
    control.review(campaign)
    return Imported(len(new), added, len(rows) - len(new))


def _read(upload: "File[bytes]", reader: Callable[[Path, Task], Rows], task: Task) -> Rows:
    with saved(upload) as path:
        return reader(path, task)


def _add(campaign: Campaign, rows: Sequence[ItemRow]) -> int:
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
