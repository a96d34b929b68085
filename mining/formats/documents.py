"""JSON and JSON Lines, flattened to rows whose columns are dotted paths."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

import ijson
import orjson

from mining.errors import InputError
from mining.formats import limits
from mining.formats.headers import BROKEN, Known, Row
from mining.formats.json_feed import Feed
from mining.formats.names import is_aside, is_text
from mining.formats.values import too_deep

LOCATION = "(location)"

_GOOGLE_PATH = re.compile(r"accounts/\w+/locations/(\w+)")
_REVIEW_LIST = re.compile(r"(reviews?|feedbacks?)(_?(list|data))?$", re.IGNORECASE)
_WRAPPER = re.compile(r"data|results?|items|entry|records|rows|edges|value", re.IGNORECASE)


def read_lines(lines: Iterator[str], known: Known) -> Iterator[Row]:
    for line in filter(str.strip, lines):
        record = parse_line(line)
        yield from [{BROKEN: ""}] if record is None else _rows(record, known, {}, 0, top=False)


def parse_line(line: str) -> Any:
    try:
        return orjson.loads(line)
    except ValueError:
        # Python writes NaN and halves of emoji, which only its own parser reads back.
        try:
            return json.loads(line, strict=False)
        except (ValueError, RecursionError):
            return None


def read_document(name: str, head: str, rest: IO[str], known: Known) -> Iterator[Row]:
    try:
        if len(head) < limits.DOCUMENT_CHARACTERS:
            for value in _values(head):
                yield from _rows(_from_columns(value, known), known, {}, 0, top=True)
        else:
            path = _list_path(name, head)
            feed = Feed(head, rest, path.count(".") + 1)
            for value in ijson.items(feed, path, use_float=True):
                yield from _rows(value, known, {}, 0, top=False)
    except RecursionError:
        raise too_deep() from None
    except (json.JSONDecodeError, ijson.JSONError) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise InputError(f"{name} is not valid JSON: {cause}. Export it again.") from error


def _values(text: str) -> Iterator[Any]:
    """An API's pages, saved one after another, are several documents in one file."""
    decoder, position = json.JSONDecoder(strict=False, parse_int=str), 0
    while start := re.compile(r"\S").search(text, position):
        value, position = decoder.raw_decode(text, start.start())
        yield value


def _list_path(name: str, head: str) -> str:
    with suppress(ijson.IncompleteJSONError):
        for path, event, _ in ijson.parse(Feed(head, None, limits.NESTING)):
            key = path.rpartition(".")[2]
            if event == "start_array" and (
                not path or _REVIEW_LIST.search(key) or _WRAPPER.fullmatch(key)
            ):
                return f"{path}.item".lstrip(".")
    raise InputError(
        f"{name} is too large to read whole, and does not begin with a valid list of records. "
        "Save it as JSON Lines."
    )


def _from_columns(value: Any, known: Known) -> Any:
    """Turn the two column-wise layouts that pandas writes into records."""
    match value:
        case {"columns": [str(), *_] as columns, "data": [list(), *_] as data}:
            return [dict(zip(columns, r, strict=False)) for r in data if isinstance(r, list)]
        case dict() if any(map(known, value)) and all(
            isinstance(cells, dict) and all(map(str.isdigit, cells)) for cells in value.values()
        ):
            numbers = dict.fromkeys(number for cells in value.values() for number in cells)
            return [{name: cells.get(n) for name, cells in value.items()} for n in numbers]
    return value


def _rows(value: Any, known: Known, outer: Row, depth: int, *, top: bool) -> Iterator[Row]:
    """Each review within a value, with what the objects around it say about its business."""
    _check(depth)
    if isinstance(value, list):
        for item in value:
            yield from _rows(item, known, outer, depth + 1, top=False)
        return
    if not isinstance(value, dict):
        yield {**outer, "text": value} if isinstance(value, str) else {BROKEN: ""}
        return
    row: Row = {}
    lists: dict[str, list[Any]] = {}
    _flatten(value, "", row, lists, depth)
    inner = [path for path, items in lists.items() if _holds_reviews(path, items, row)]
    if top and not inner and not any(is_text(key) for key in row if "." not in key):
        if keyed := _keyed(value, row, lists, known):
            yield from _rows(keyed, known, outer, depth + 1, top=False)
            return
        inner = [path for path, items in lists.items() if items]
    if not inner:
        yield _located({**outer, **row} if outer else row)
        return
    around = outer | {f"business.{key}": cell for key, cell in row.items()}
    for path in inner:
        yield from _rows(lists[path], known, around, depth + 1, top=False)


def _located(row: Row) -> Row:
    """Google names a review's branch only within its path."""
    if found := _GOOGLE_PATH.match(row.get("name", "")):
        row[LOCATION] = f"Location {found[1]}"
    return row


def _keyed(
    document: dict[str, Any], row: Row, lists: dict[str, list[Any]], known: Known
) -> list[Any]:
    """The records of a document whose keys are data: names of businesses, or ids."""
    if len(lists) > 1 and not row:
        return [{"name": path.rpartition(".")[2], "reviews": lists[path]} for path in lists]
    if all(isinstance(item, dict) and not known(key) for key, item in document.items()):
        return [{"id": key, **item} for key, item in document.items()] if len(document) > 1 else []
    return []


def _holds_reviews(path: str, items: list[Any], row: Row) -> bool:
    key = path.rpartition(".")[2]
    if is_aside(path):
        return False
    if _REVIEW_LIST.search(key):
        return bool(items) or key.lower() == "reviews"
    return bool(items and _WRAPPER.fullmatch(key)) and not any(map(is_text, row))


def _flatten(
    record: dict[str, Any], prefix: str, row: Row, lists: dict[str, list[Any]], depth: int
) -> None:
    for key, value in record.items():
        kind = type(value)
        if kind is str:
            row[prefix + key] = value
        elif kind is dict:
            _check(depth)
            _flatten(value, f"{prefix}{key}.", row, lists, depth + 1)
        elif kind is not list:
            row[prefix + key] = "" if value is None or _is_nan(value) else str(value)
        elif not value or isinstance(value[0], dict) or key.lower() == "reviews":
            lists[prefix + key] = value
        else:
            row[prefix + key] = "\n".join(item for item in value if isinstance(item, str))


def _is_nan(value: object) -> bool:
    """How a data frame writes an empty cell."""
    return type(value) is float and math.isnan(value)


def _check(depth: int) -> None:
    if depth > limits.NESTING:
        raise too_deep()
