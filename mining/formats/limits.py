"""The most that a file or a request may hold. docs/limits.md states each figure."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

T = TypeVar("T")

MB = 1024 * 1024
GB = 1024 * MB


class Size(NamedTuple):
    unpacked: int
    rows: int


# Yelp's review file is over 5 GB.
UPLOAD_BYTES = 8 * GB
TABLE_UPLOAD_BYTES = 100 * MB
BODY_BYTES = 4 * MB
QUERY_CHARACTERS = 32_000
FILES = 100
FIELDS = 5000

STREAMED = Size(32 * GB, 50_000_000)
# The other kinds of file are held in memory.
KEY_POINTS = Size(TABLE_UPLOAD_BYTES, 10_000)
ITEMS = Size(TABLE_UPLOAD_BYTES, 50_000)
JUDGMENTS = Size(TABLE_UPLOAD_BYTES, 200_000)
ANSWERS = Size(GB, 5_000_000)
TRAINING_DATA = Size(GB, 2_000_000)
TRAINING_PAIRS = 5_000_000
BUSINESSES = 2_000_000

# Reviews pack to between a half and a thirtieth. A small file may pack as well as it likes.
PACKING = 200
SMALL_BYTES = 256 * MB

WORKBOOK_BYTES = 512 * MB
WORKBOOK_CELLS = 30_000_000
WORKBOOK_MEMORY = 2 * GB
WORKBOOK_SECONDS = 300

# A JSON document up to this size is read whole; a larger one is streamed.
DOCUMENT_CHARACTERS = 16 * MB
RECORD_CHARACTERS = 32 * MB
LINE_CHARACTERS = 16 * MB
CELL_CHARACTERS = MB
TEXT_CHARACTERS = 50_000
COLUMNS = 2000
NESTING = 20
KEPT_COLUMNS = 10
KEPT_CHARACTERS = 100

_BATCH_CHARACTERS = 8 * MB


def in_words(size: int) -> str:
    return f"{size // GB} GB" if size >= GB else f"{size // MB} MB"


def first(items: Iterator[T], count: int, length: Callable[[T], int]) -> list[T]:
    """The next `count` items, or fewer if they are so long that they would fill the memory."""
    taken, room = [], _BATCH_CHARACTERS
    for item in items:
        taken.append(item)
        room -= length(item)
        if room < 0 or len(taken) == count:
            break
    return taken


def batches(rows: Iterable[dict[str, str]], count: int) -> Iterator[list[dict[str, str]]]:
    """Of up to `count` rows each."""
    rest = iter(rows)
    while batch := first(rest, count, lambda row: sum(map(len, row.values()))):
        yield batch
