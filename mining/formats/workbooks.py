"""Excel and OpenDocument workbooks."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import orjson

from mining.errors import InputError
from mining.formats import limits, workbook_reader
from mining.formats.headers import HEAD_ROWS, Header, Known, Row, find_header, name_cells
from mining.formats.sources import Source

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
SHEET = "(sheet)"


class _Sheet(NamedTuple):
    name: str
    height: int
    head: list[list[str]]
    header: Header


@contextmanager
def read_workbook(
    source: Source, known: Known
) -> Iterator[tuple[list[str], Iterator[Row], list[str]]]:
    """The sheet that looks most like the table, with those like it; and the others' names."""
    with _reader(source) as next_line:
        opening = next_line()
        if "error" in opening:
            raise _refusal(source, **opening)
        sheets = [
            _Sheet(name, height, head, find_header(head, known))
            for name, height, head in opening["sheets"]
        ]
        if not sheets:
            yield [], iter(()), []
            return
        best = max(sheets, key=lambda sheet: (sheet.header.known, sheet.height)).header.names
        spelling = {name.casefold(): name for name in best}
        wanted = {name for name in best if known(name)} or set(best)
        for sheet in sheets:
            sheet.header.names[:] = [spelling.get(it.casefold(), it) for it in sheet.header.names]
        unread = [
            s.name for s in sheets if len(wanted & set(s.header.names)) * 3 <= len(wanted) * 2
        ]

        def rows() -> Iterator[Row]:
            for name, _, head, header in sheets:
                grid = chain(head[header.rows :], iter(next_line, None))
                for row in name_cells(header, grid, " "):
                    if name not in unread:
                        yield {**row, SHEET: name} if len(sheets) - len(unread) > 1 else row

        yield best, rows(), unread


@contextmanager
def _reader(source: Source) -> Iterator[Callable[[], Any]]:
    """Runs `workbook_reader`, and gives a function that returns its next line."""
    most = min(limits.WORKBOOK_BYTES, source.most)
    caps = limits.WORKBOOK_MEMORY, limits.WORKBOOK_SECONDS, HEAD_ROWS, most, limits.WORKBOOK_CELLS
    with TemporaryFile() as copy:
        with source.binary() as stream:
            while piece := stream.read(limits.MB):
                if copy.tell() + copy.write(piece) > most:
                    raise _refusal(source, workbook_reader.UNPACKS)
        copy.seek(0)
        with subprocess.Popen(
            [sys.executable, "-P", workbook_reader.__file__, *map(str, caps)],
            stdin=copy,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as child:

            def next_line() -> Any:
                line = child.stdout.readline(limits.RECORD_CHARACTERS) if child.stdout else b""
                if not line.endswith(b"\n"):
                    raise _refusal(source, workbook_reader.SPREADS)
                return orjson.loads(line)

            try:
                yield next_line
            finally:
                child.kill()


def _refusal(source: Source, error: str, cause: str = "") -> InputError:
    most = limits.in_words(min(limits.WORKBOOK_BYTES, source.most))
    messages = {
        workbook_reader.UNPACKS: f"unpacks to more than {most}, the most for this workbook. Save "
        "it as CSV.",
        workbook_reader.SPREADS: "is damaged, or too large for a workbook: its sheets may span "
        f"{limits.WORKBOOK_CELLS:,} cells, empty ones included. Delete any cell that lies far from "
        "the table, or copy the table to a new file and save that as CSV.",
        workbook_reader.UNREADABLE: f"is not a readable workbook ({cause}). If it is a ZIP "
        "archive, unpack it; if it has a password, save it without.",
    }
    return InputError(f"{source.name} {messages[error]}")
