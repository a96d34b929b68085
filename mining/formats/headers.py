"""Finding the header among a grid's first rows, and naming the cells below it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from mining.errors import InputError
from mining.formats import limits
from mining.formats.names import is_question

Row = dict[str, str]
Known = Callable[[str], bool]
"""Whether a cell is a column name that the caller expects."""

HEAD_ROWS = 50
# Keys that no column has. They mark rows that must not be taken at face value.
SURPLUS = "\0cells beyond the header's last"
BROKEN = "\0not parsed"
TOTALS = "\0totals"
MARKS = frozenset({SURPLUS, BROKEN, TOTALS})

_FIGURE = re.compile(r"[\d\s.,:/+-]+")
_TOTAL = re.compile(r"\s*((grand |sub)?totals?|sum|summe|gesamt):?\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    names: list[str]
    rows: int
    """How many rows come before the data."""
    known: int
    """How many of the names were expected."""


def find_header(head: Sequence[Sequence[str]], known: Known) -> Header:
    """The first row with most known names, else the first one that is as full as the data."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in head]
    if not any(filled):
        return Header([], len(head), 0)
    widest = max(map(len, filled))
    first_full = next(i for i, cells in enumerate(filled) if len(cells) * 2 > widest)
    scores = [
        0 if _holds_values(cells, known) else len({cell for cell in cells if known(cell)})
        for cells in filled
    ]
    best = scores.index(max(scores))
    # One known word in the middle of the data is somebody's review.
    above = filled[best - 1] if best else []
    leads = best <= first_full or (len(filled[best]) == 1 and not any(map(_is_value, above)))
    if scores[best] > 1 or (scores[best] and leads):
        return Header(_named(head[best]), best + 1, scores[best])
    if any(map(_is_value, filled[first_full])) or _is_remark(filled[first_full]):
        return Header(_named([""] * max(map(len, head))), first_full, 0)
    return Header(_named(head[first_full]), first_full + 1, 0)


def name_cells(header: Header, grid: Iterable[list[str]], separator: str) -> Iterator[Row]:
    """The rows that hold something, without the header where pasted exports repeat it."""
    names, width = header.names, len(header.names)
    for cells in grid:
        if not any(map(str.strip, cells)) or (width > 1 and cells == names):
            continue
        row = dict(zip(names, cells, strict=False))
        if len(cells) > width and any(map(str.strip, cells[width:])):
            row[SURPLUS] = separator.join(["", *cells[width:]])
        if (
            _TOTAL.fullmatch(cells[0])
            and width > 1
            and _FIGURE.fullmatch(" ".join(["", *cells[1:]]))
        ):
            row[TOTALS] = ""
        yield row


def _is_value(cell: str) -> bool:
    """A number, a date or a sentence."""
    return bool(_FIGURE.fullmatch(cell)) or (" " in cell and cell.endswith((".", "!")))


def _is_remark(cells: list[str]) -> bool:
    """A plain list of reviews starts with one, with or without its full stop."""
    return len(cells) == 1 and len(cells[0].split()) > 4 and not is_question(cells[0])


def _holds_values(cells: list[str], known: Known) -> bool:
    return sum(_is_value(cell) and not known(cell) for cell in cells) * 2 >= len(cells)


def _named(cells: Sequence[str]) -> list[str]:
    if len(cells) > limits.COLUMNS:
        raise InputError(f"The table has more than {limits.COLUMNS:,} columns. Remove some.")
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = " ".join(cell.replace("\0", "").split()) or f"Column {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)
