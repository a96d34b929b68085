"""Tables of results as CSV and as a workbook. No cell of either can run as a formula."""

from collections.abc import Iterator, Mapping, Sequence
from io import BytesIO
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from mining.formats.exports import csv_lines, guarded

Row = Mapping[str, Any]
Tables = Mapping[str, Sequence[Row]]

_WIDEST = 50


def as_csv(tables: Tables) -> Iterator[str]:
    """One after another under one header, with each row's table in the first column."""
    rows = [{"table": name, **row} for name, table in tables.items() for row in table]
    header = _columns(rows) or ["table"]
    # Without the mark, Excel takes UTF-8 for a legacy encoding.
    yield "\ufeff"
    yield from csv_lines(header, ([row.get(name) for name in header] for row in rows))


def as_workbook(tables: Tables) -> bytes:
    book, bold = Workbook(write_only=True), Font(bold=True)
    for name, rows in tables.items():
        sheet, header = book.create_sheet(name), _columns(rows)
        sheet.freeze_panes = "A2"
        for place, column in enumerate(header, 1):
            longest = max(len(column), *(len(str(row.get(column))) for row in rows))
            sheet.column_dimensions[get_column_letter(place)].width = min(longest + 2, _WIDEST)
        headings = [_cell(sheet, column) for column in header]
        for cell in headings:
            cell.font = bold
        sheet.append(headings)
        for row in rows:
            sheet.append([_cell(sheet, row.get(column)) for column in header])
    file = BytesIO()
    book.save(file)
    return file.getvalue()


def _columns(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _cell(sheet: Any, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = ILLEGAL_CHARACTERS_RE.sub("", value).replace("\ufffe", "").replace("\uffff", "")
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"
    if guarded(text) != text:
        # Keeps it text even after someone edits the cell.
        cell.quotePrefix = True
    return cell
