"""Reading uploaded items, and judgments that were gathered elsewhere."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from annotation.crowd.tasks import MATCH, Answers, Task
from mining.errors import InputError
from mining.formats import limits
from mining.formats.cleaning import clean_cell, clean_key
from mining.formats.exports import unguarded
from mining.formats.names import squash
from mining.formats.tables import read_table

MAX_CHARACTERS = {
    "sentence": 2000,
    "key_point": 300,
    "category": 100,
    "item": 200,
    "annotator": 200,
}


class ItemRow(NamedTuple):
    item: str
    sentence: str
    key_point: str
    category: str


class JudgmentRow(NamedTuple):
    item: ItemRow
    annotator: str
    answers: Answers


def read_items(path: Path, task: Task) -> list[ItemRow]:
    required = ("sentence", "key_point") if task is MATCH else ("sentence",)
    return [_item(row, task) for _, row in _rows(path, required, limits.ITEMS)]


def read_judgments(path: Path, task: Task) -> list[JudgmentRow]:
    """Rows name their item by its texts, or else by its id. Answers are values or their labels."""
    spellings = {
        question.name: {squash(s): o.value for o in question.options for s in (o.value, o.label)}
        for question in task.questions
    }
    found = []
    for where, row in _rows(path, ("annotator",), limits.JUDGMENTS):
        if task is MATCH:
            row.setdefault("match", row.get("answer", ""))
        given = {
            name: options.get(squash(row.get(squash(name), "")))
            for name, options in spellings.items()
        }
        try:
            answers = task.validate(given)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        item = _item(row, task)
        if not (item.item or (item.sentence and (item.key_point or task is not MATCH))):
            raise InputError(f"{where} names no item. Give its id as item, or else its texts.")
        found.append(JudgmentRow(item, row["annotator"], answers))
    return found


def _item(row: dict[str, str], task: Task) -> ItemRow:
    item = ItemRow(*(row.get(squash(name), "") for name in ItemRow._fields))
    return item if task is MATCH else item._replace(key_point="")


def _rows(
    path: Path, required: Sequence[str], most: limits.Size
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place, for messages, and its cells by squashed column name."""
    number = 0
    for number, cells in enumerate(read_table(path, required, most=most)[1], 1):
        where = f"Row {number:,} of {path.name}"
        row = {squash(name): unguarded(clean_cell(cell)) for name, cell in cells.items()}
        row |= {name: clean_key(row[name]) for name in ("item", "annotator") if name in row}
        for name, longest in MAX_CHARACTERS.items():
            length = len(row.get(squash(name), ""))
            if length > longest:
                raise InputError(
                    f"{where} has over {longest:,} characters as its {name}. Shorten it."
                )
            if name in required and not length:
                raise InputError(f"{where} has no {name}. Fill it in, or remove the row.")
        yield where, row
    if not number:
        raise InputError(f"{path.name} has no rows below its header.")
