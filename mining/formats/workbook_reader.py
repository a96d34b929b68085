"""A script that turns the workbook on its standard input into JSON Lines.

Calamine allocates the whole rectangle around a sheet's cells, up to several gigabytes, and aborts
the process if it cannot. Here a small file can end only this script, and not the web server.

The first line holds `error`, or else `sheets`, with the name, height and first rows of each. The
other rows of each sheet follow, and a null ends each sheet.
"""

import resource
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, Any

import orjson
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

UNPACKS, SPREADS, UNREADABLE = "unpacks", "spreads", "unreadable"


def lines(file: IO[bytes], head_rows: int, most_bytes: int, most_cells: int) -> Iterator[object]:
    start = file.read(100)
    try:
        parts = zipfile.ZipFile(file).infolist() if start.startswith(b"PK") else []
        if sum(part.file_size for part in parts) > most_bytes:
            yield {"error": UNPACKS}
            return
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        # OpenDocument is the one format whose merged cells cannot be loaded.
        merges = b"opendocument.spreadsheet" not in start
        sheets = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in names]
    except (CalamineError, zipfile.BadZipFile) as error:
        yield {
            "error": SPREADS if "limit exceeded" in str(error) else UNREADABLE,
            "cause": str(error),
        }
        return
    if sum(sheet.total_height * sheet.width for sheet in sheets) > most_cells:
        yield {"error": SPREADS}
        return
    grids = [(sheet, _grid(sheet)) for sheet in sheets if sheet.height]
    yield {"sheets": [(it.name, it.height, list(islice(grid, head_rows))) for it, grid in grids]}
    for _, grid in grids:
        yield from filter(any, grid)
        yield None


def _grid(sheet: CalamineSheet) -> Iterator[list[str]]:
    """A cell merged down several rows, such as a business's name, holds for each of them."""
    left = sheet.start[1] if sheet.start else 0
    merged: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    with suppress(CalamineError):
        for (top, column), (bottom, _) in sheet.merged_cell_ranges:
            merged[top].append((column - left, bottom))
    held: dict[int, tuple[str, int]] = {}
    for number, row in enumerate(sheet.iter_rows()):
        cells = [value if type(value) is str else _cell(value) for value in row]
        for column, bottom in merged.pop(number, ()):
            if 0 <= column < len(cells):
                held[column] = cells[column], bottom
        for column, (cell, bottom) in held.items():
            cells[column] = cell if number <= bottom else cells[column]
        yield cells


def _cell(value: Any) -> str:
    # Every number is a float to a spreadsheet, ids included.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


if __name__ == "__main__":
    memory, seconds, *sizes = map(int, sys.argv[1:])
    caps = {resource.RLIMIT_AS: memory, resource.RLIMIT_CPU: seconds, resource.RLIMIT_CORE: 0}
    for kind, cap in caps.items():
        # Refused where a lower cap is in force already.
        with suppress(ValueError):
            resource.setrlimit(kind, (cap, cap))
    sys.stdout.buffer.writelines(orjson.dumps(it) + b"\n" for it in lines(sys.stdin.buffer, *sizes))
