"""Taking names out of what people have written. Reviews and the texts judged are never touched."""

import re
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from django.contrib.admin.models import LogEntry
from django.db.models import Model

from annotation.models import Adjudication, Campaign, EditorEvent, Item, StatusChange
from kpa_server.accounts.models import ApiToken
from mining.kpa.folds import Labelled
from mining.models import LabelSet

ERASED = "[erased]"
# An id such as “7” would take every 7 out of every note.
SHORTEST = 3
WRITTEN: tuple[tuple[type[Model], str], ...] = (
    (Adjudication, "note"),
    (ApiToken, "name"),
    (Campaign, "name"),
    (Campaign, "guidelines"),
    (EditorEvent, "note"),
    (Item, "explanation"),
    (LogEntry, "object_repr"),
    (LogEntry, "change_message"),
    (StatusChange, "reason"),
)


def remove(names: Collection[str]) -> None:
    """Each as a whole word, in any case."""
    if not names:
        return
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    without = partial(re.compile(rf"(?<!\w)({choices})(?!\w)", re.IGNORECASE).sub, ERASED)
    for model, field in WRITTEN:
        _rewrite(model, field, without)
    for labels in LabelSet.objects.defer("rows"):
        _rename_sources(labels, without)


def _rewrite(model: Any, field: str, without: Callable[[str], str]) -> None:
    rows, room = model._base_manager.exclude(**{field: ""}), model._meta.get_field(field).max_length
    for pk, text in list(rows.values_list("pk", field)):
        if (clean := without(text)) != text:
            rows.filter(pk=pk).update(**{field: clean[:room]})


def _rename_sources(labels: LabelSet, without: Callable[[str], str]) -> None:
    """A frozen set names no annotator, but it keeps the names that its campaigns had."""

    def renamed(source: str) -> str:
        # What stands before the quotation marks decides who may read the label.
        kind, mark, campaign = source.partition("“")
        return kind + mark + without(campaign)

    sources = [source | {"name": renamed(source["name"])} for source in labels.sources]
    if sources != labels.sources:
        rows = (Labelled(*row) for row in labels.rows)
        labels.rows, labels.sources = (
            [it._replace(source=renamed(it.source)) for it in rows],
            sources,
        )
        labels.save(update_fields=("rows", "sources"))
