"""Excel and OpenDocument workbooks."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from mining.errors import InputError
from mining.formats import limits
from mining.formats.headers import HEAD_ROWS, Known, Row, find_header, name_cells
from mining.formats.sources import Source

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
SHEET = "(sheet)"


def read_workbook(source: Source, known: Known) -> tuple[list[str], Iterator[Row], list[str]]:
    """The sheet that looks most like the table, with those like it; and the others' names."""
    sheets = [(s, find_header(list(islice(_grid(s), HEAD_ROWS)), known)) for s in _sheets(source)]
    if not sheets:
        return [], iter(()), []
    _, best = max(sheets, key=lambda pair: (pair[1].known, pair[0].height))
    spelling = {name.casefold(): name for name in best.names}
    wanted = {name for name in best.names if known(name)} or set(best.names)
    for _, header in sheets:
        header.names[:] = [spelling.get(name.casefold(), name) for name in header.names]
    alike = [pair for pair in sheets if len(wanted & set(pair[1].names)) * 3 > len(wanted) * 2]
    unread = [sheet.name for sheet, header in sheets if (sheet, header) not in alike]
    rows = (
        {**row, SHEET: sheet.name} if len(alike) > 1 else row
        for sheet, header in alike
        for row in name_cells(header, islice(_grid(sheet), header.rows, None), " ")
    )
    return best.names, rows, unread


def _sheets(source: Source) -> list[CalamineSheet]:
    with source.binary() as stream:
        data = stream.read(limits.WORKBOOK_BYTES + 1)
    try:
        size = len(data)
        if size <= limits.WORKBOOK_BYTES and data.startswith(b"PK"):
            size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if size > limits.WORKBOOK_BYTES:
            raise InputError(
                f"{source.name} unpacks to more than {limits.WORKBOOK_BYTES >> 20} MB, the most "
                "for a workbook. Save it as CSV."
            )
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        # OpenDocument is the one format whose merged cells cannot be loaded.
        merges = b"opendocument.spreadsheet" not in data[:100]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in names]
        return [sheet for sheet in sheets if sheet.height]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{source.name} is not a readable workbook ({error}). If it is a ZIP archive, unpack "
            "it; if it has a password, save it without."
        ) from error


def _grid(sheet: CalamineSheet) -> Iterator[list[str]]:
    """A cell merged down several rows, such as a business's name, holds for each of them."""
    left = sheet.start[1] if sheet.start else 0
    merged: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    with suppress(CalamineError):
        for (top, column), (bottom, _) in sheet.merged_cell_ranges:
            merged[top].append((column - left, bottom))
    held: dict[int, tuple[str, int]] = {}
    for number, row in enumerate(sheet.iter_rows()):
        cells = [_cell(value) for value in row]
        for column, bottom in merged.pop(number, ()):
            if 0 <= column < len(cells):
                held[column] = cells[column], bottom
        for column, (cell, bottom) in held.items():
            cells[column] = cell if number <= bottom else cells[column]
        yield cells


def _cell(value: Any) -> str:
    # Every number is a float to a spreadsheet, ids included.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
