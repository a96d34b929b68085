"""A campaign's judgments, labels and pay as files. Only the pay report says who anybody is."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from annotation.crowd.tasks import MATCH
from annotation.models import Campaign, Item, Participant
from annotation.services import labels, pay
from mining.formats.exports import csv_lines
from mining.services.bulk import BATCH_ROWS, batched

Table = tuple[list[str], Iterator[list[Any]]]

MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/x-ndjson"}
_ITEM_FIELDS = ("external_id", "category", "text", "key_point")


def attachment(campaign: Campaign, name: str) -> StreamingHttpResponse:
    table, _, kind = name.partition(".")
    if table not in TABLES or kind not in MEDIA_TYPES:
        raise Http404(
            f"There is no such export. Choose from {', '.join(TABLES)}, as .csv or .jsonl."
        )
    header, rows = TABLES[table](campaign)
    if kind == "csv":
        lines = csv_lines(header, ([_cell(value) for value in row] for row in rows))
    else:
        lines = (_json(dict(zip(header, row, strict=True))) + "\n" for row in rows)
    filename = f"{slugify(campaign.name) or 'campaign'}-{name}"
    return StreamingHttpResponse(
        map("".join, batched(lines, 500)),
        content_type=f"{MEDIA_TYPES[kind]}; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, filename)},
    )


def _judgments(campaign: Campaign) -> Table:
    """Everyone's latest answers, kept or not, but nothing from those who withdrew."""
    questions = [question.name for question in campaign.definition.questions]
    given = campaign.judgments.filter(superseded=False, item__role__in=Item.LABELLED)
    given = given.exclude(participant__status=Participant.Status.WITHDRAWN)
    own = given.order_by("answered", "pk").values_list(
        "item", "participant", "answers", "kept", "seconds", "created", named=True
    )

    def rows() -> Iterator[list[Any]]:
        # An item and a person each have many judgments, and are far slower to read than one.
        for part in batched(own.iterator(), BATCH_ROWS):
            items = Item.objects.only(*_ITEM_FIELDS).in_bulk({it.item for it in part})
            people = Participant.objects.in_bulk({it.participant for it in part})
            for each in part:
                person = people[each.participant]
                yield [
                    *_item(campaign, items[each.item]).values(),
                    person.pseudonym,
                    *(each.answers[name] for name in questions),
                    each.kept,
                    person.status,
                    person.source,
                    each.seconds and round(each.seconds, 2),
                    each.created.isoformat(timespec="seconds"),
                ]

    tail = ["kept", "status", "source", "seconds", "answered"]
    return [*_item(campaign, Item()), "annotator", *questions, *tail], rows()


def _labels(campaign: Campaign) -> Table:
    rows = (
        [
            *_item(campaign, item).values(),
            *(
                getattr(item.label, name)
                for name in ("value", "rule", "count", "confidence", "votes")
            ),
            item.score,
            item.draws,
            item.random,
        ]
        for item in labels.items_of(campaign).exclude(label=None).iterator()
    )
    tail = ["label", "rule", "judgments", "confidence", "votes", "score", "draws", "random"]
    return [*_item(campaign, Item()), *tail], rows


def _pay(campaign: Campaign) -> Table:
    return list(pay.Payment._fields), map(list, pay.report(campaign))


def _item(campaign: Campaign, item: Item) -> dict[str, str]:
    key_point = {"key_point": item.key_point} if campaign.task == MATCH.name else {}
    name = item.external_id or str(item.pk)
    return {"item": name, "category": item.category, "sentence": item.text, **key_point}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    return _json(value) if isinstance(value, (dict, list)) else value


TABLES: dict[str, Callable[[Campaign], Table]] = {
    "judgments": _judgments,
    "labels": _labels,
    "pay": _pay,
}
