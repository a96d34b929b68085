"""CSV and its kin."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from mining.errors import InputError
from mining.formats import limits
from mining.formats.headers import HEAD_ROWS, Header, Known, Row, find_header, name_cells

# No text holds the last one, so it reads each line as one cell, commas and all.
SEPARATORS = ("\t", ",", ";", "|", "\x1f")
_FENCE = "```"
_REREAD_LINES = 1_000_000

csv.field_size_limit(limits.CELL_CHARACTERS)


def read_delimited(lines: Iterator[str], known: Known) -> tuple[list[str], Iterator[Row]]:
    head = limits.first(lines, 20 * HEAD_ROWS, len)
    if any(line.startswith(_FENCE) for line in head[:3]):
        # Copied from a chat, with the marks around its block of code.
        lines = (line for line in chain(head, lines) if not line.startswith(_FENCE))
        head = limits.first(lines, 20 * HEAD_ROWS, len)
    separators: Iterable[str] = SEPARATORS
    if head and (declared := re.fullmatch(r'"?sep=([^"\r\n])"?\s*', head[0])):
        separators, head = declared[1], head[1:]
    layouts = {separator: _layout(head, separator, known) for separator in separators}
    separator = max(layouts, key=lambda candidate: layouts[candidate][0])
    _, header, spaced = layouts[separator]
    grid = _records(chain(head, lines), separator, len(header.names), spaced=spaced)
    return header.names, name_cells(header, islice(grid, header.rows, None), separator)


def _layout(
    head: list[str], separator: str, known: Known
) -> tuple[tuple[bool, int, float], Header, bool]:
    """How well a separator fits, the header under it, and whether a space follows it."""
    grid = list(islice(_records(iter(head), separator, 0, spaced=False), HEAD_ROWS))
    header = find_header(grid, known)
    cells = grid[header.rows - 1] if header.rows else []
    spaced = len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])
    if spaced:
        grid = list(islice(_records(iter(head), separator, 0, spaced=True), HEAD_ROWS))
        header = find_header(grid, known)
    width = len(header.names)
    body = [row for row in grid[header.rows :] if any(row)]
    regular = sum(len(row) == width for row in body) / len(body) if body else 1
    splits = width > 1 and (header.known > 1 or regular > 0.9)
    # A separator that splits nothing must lose to the one that keeps lines whole.
    return (splits, header.known, regular if splits else separator == "\x1f"), header, spaced


def _records(
    lines: Iterator[str], separator: str, width: int, *, spaced: bool
) -> Iterator[list[str]]:
    """Parse strictly, so that a stray quotation mark cannot swallow the rows after it."""
    taken: list[str] = []
    returned: deque[str] = deque()
    # Each failure has its lines read again, so many long ones would take quadratic time.
    credit = _REREAD_LINES

    def feed() -> Iterator[str]:
        nonlocal credit
        held = 0
        while line := returned.popleft() if returned else next(lines, ""):
            held = len(line) + (held if taken else 0)
            credit += -1 if returned else 3
            if taken and (held > limits.LINE_CHARACTERS or credit < 0):
                raise InputError(
                    f"The row that begins “{taken[0][:40].strip()}” does not end. "
                    "Check its quotation marks."
                )
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=spaced, strict=True
            ):
                if len(taken) > 1 and width > 1 and _all_rows(taken, separator, width):
                    yield from (line.rstrip("\r\n").split(separator) for line in taken)
                else:
                    yield cells
                taken.clear()
        except csv.Error:
            yield _loose(taken[0].rstrip("\r\n"), separator, width)
            returned.extendleft(reversed(taken[1:]))
            taken.clear()
        else:
            return


def _all_rows(lines: list[str], separator: str, width: int) -> bool:
    """Tab-separated exports often quote nothing, and then two stray marks can pair up."""
    return separator == "\t" and all(line.count("\t") == width - 1 for line in lines)


def _loose(line: str, separator: str, width: int) -> list[str]:
    cells = line.split(separator)
    if len(cells) != width:
        with suppress(csv.Error):
            return next(csv.reader([line], delimiter=separator, escapechar="\\"))
    return cells
