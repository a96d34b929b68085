"""Any supported file as a stream of rows. The content decides the format, not the file's name."""

import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO

from mining.errors import InputError
from mining.formats import documents, limits, workbooks
from mining.formats.cleaning import whole
from mining.formats.delimited import read_delimited
from mining.formats.headers import BROKEN, MARKS, SURPLUS, Known, Row
from mining.formats.names import squash
from mining.formats.sources import Source

_MARKUP = re.compile(r"\s*<(!doctype|html|head|meta|table|\?xml)\b", re.IGNORECASE)
_JSON = re.compile(r'\s*((//|```)[^\n]*\n\s*)?(\{\s*["}]|\[\s*[\[{"\]])')


class Table:
    """Can be read more than once. Its attributes are set once a reading has begun."""

    def __init__(
        self, source: Source, known: Known, encoding: str = "", most_rows: int = 0
    ) -> None:
        self.source, self.known = source, known
        self._most_rows = most_rows or limits.STREAMED.rows
        self.encoding, self._named = encoding, bool(encoding)
        self.header: list[str] = []
        """Empty for JSON, where each row has its own keys."""
        self.unread_sheets: list[str] = []

    def rows(self) -> Generator[Row, None, None]:
        with self.source.binary() as stream:
            signature = stream.read(4)
        if signature in workbooks.SIGNATURES:
            self.encoding = ""
            with workbooks.read_workbook(self.source, self.known) as read:
                self.header, rows, self.unread_sheets = read
                yield from self._counted(rows)
            return
        self.encoding = self.encoding or self.source.encoding()
        with self.source.text(self.encoding, named=self._named) as text:
            yield from self._counted(self._parse(text))

    def _counted(self, rows: Iterator[Row]) -> Iterator[Row]:
        name = self.source.name
        for row in islice(rows, self._most_rows):
            if len(row) > limits.COLUMNS + len(MARKS):
                raise InputError(f"{name} has more than {limits.COLUMNS:,} columns. Remove some.")
            yield row
        if next(rows, None):
            raise InputError(f"{name} has more than {self._most_rows:,} rows. Split it.")

    def _parse(self, text: IO[str]) -> Iterator[Row]:
        name = self.source.name
        head = [text.readline(limits.LINE_CHARACTERS + 1).removeprefix("\ufeff")]
        while len(head) < 20 and sum(map(len, head)) < limits.LINE_CHARACTERS:
            head.append(text.readline(limits.LINE_CHARACTERS + 1))
        start = "".join(head)
        if start[:1000].count("\0") * 4 > len(start[:1000]) or start.startswith("%PDF"):
            raise InputError(
                f"{name} is not CSV, TSV, XLSX or JSON. If it is UTF-16 text, name the encoding."
            )
        if _MARKUP.match(start):
            raise InputError(f"{name} is a web page or XML. Export it as CSV, XLSX or JSON.")
        lines = self._lines(chain(filter(None, head), self._rest(text)))
        if not _JSON.match(start):
            self.header, rows = read_delimited(lines, self.known)
            return rows
        filled = [line for line in head if line.strip()]
        complete = [line[0] == "{" and documents.parse_line(line) is not None for line in filled]
        if len(filled) > 1 and sum(complete) * 2 >= len(filled) and filled[0][0] == "{":
            return documents.read_lines(lines, self.known)
        start += text.read(limits.DOCUMENT_CHARACTERS)
        return documents.read_document(name, start, text, self.known)

    @staticmethod
    def _rest(text: IO[str]) -> Iterator[str]:
        return iter(lambda: text.readline(limits.LINE_CHARACTERS + 1), "")

    def _lines(self, lines: Iterator[str]) -> Iterator[str]:
        for number, line in enumerate(lines, 1):
            if len(line) > limits.LINE_CHARACTERS:
                raise InputError(
                    f"Line {number:,} of {self.source.name} has more than "
                    f"{limits.LINE_CHARACTERS:,} characters. Is it a table?"
                )
            yield line


def read_table(
    path: str | Path,
    required: Sequence[str],
    encoding: str | None = None,
    most: limits.Size = limits.STREAMED,
) -> tuple[list[str], Iterator[dict[str, str]]]:
    """The header and rows of a table with known columns, which are keyed as they are required."""
    wanted = {squash(name): name for name in required}
    source = replace(Source.at(path), most=most.unpacked)
    table = Table(source, lambda cell: squash(cell) in wanted, encoding or "", most.rows)
    rows = table.rows()
    head = next(limits.batches(rows, 1000), [])
    found = table.header or list(dict.fromkeys(key for row in head for key in row if key != BROKEN))
    keys = {name: wanted.pop(squash(name), whole(name)) for name in found}
    if missing := list(wanted.values()):
        raise InputError(
            f"{table.source.name} has no column named {' or '.join(missing)}. "
            f"Its header must name: {', '.join(required)}."
        )

    def keyed() -> Iterator[dict[str, str]]:
        for number, row in enumerate(chain(head, rows), 1):
            if BROKEN in row or SURPLUS in row:
                fault = "is not valid JSON" if BROKEN in row else "has more cells than the header"
                raise InputError(f"Row {number:,} of {table.source.name} {fault}.")
            cells = {key: whole(row.get(name, "")) for name, key in keys.items()}
            for name in required:
                if len(cells[name]) > limits.TEXT_CHARACTERS:
                    raise InputError(
                        f"Row {number:,} of {source.name} has over {limits.TEXT_CHARACTERS:,} "
                        f"characters as its {name}. Shorten it."
                    )
            yield cells

    wanted.update({squash(name): name for name in required})
    return list(keys.values()), keyed()
