"""What each column holds, from one pass over a table in bounded memory."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import chain

from mining.errors import InputError
from mining.formats import limits
from mining.formats.cleaning import is_missing
from mining.formats.headers import MARKS, Row

DISTINCT = 5000
KEPT_CELLS = 1_000_000
SAMPLE_ROWS = 1000
CELL_CHARACTERS = 200
# The marks on rows, and JSON keys that could be neither stored nor shown.
_NO_NAME = re.compile("[\0\ud800-\udfff]")


class Profile:
    def __init__(self, rows: Iterator[Row], tick: Callable[[], None]) -> None:
        self.rows = 0
        self.sample: list[Row] = []
        self.values: dict[str, Counter[str]] = {}
        """The cells of each column, up to the point where it has shown many different ones."""
        for taken in limits.batches(rows, SAMPLE_ROWS):
            tick()
            self.rows += len(taken)
            batch = [row for row in taken if MARKS.isdisjoint(row)] or taken
            self.sample = self.sample or batch
            columns = dict.fromkeys(chain.from_iterable(batch))
            if (width := len(self.values.keys() | columns)) > limits.COLUMNS:
                raise InputError(f"The file has more than {limits.COLUMNS:,} columns. Remove some.")
            for column in columns:
                cells = self.values.setdefault(column, Counter())
                if len(cells) < min(DISTINCT, KEPT_CELLS // width):
                    cells.update([row.get(column, "")[:CELL_CHARACTERS] for row in batch])
        self.values = {
            name: cells for name, cells in self.values.items() if not _NO_NAME.search(name)
        }
        for cells in self.values.values():
            for cell in [cell for cell in cells if is_missing(cell)]:
                del cells[cell]

    def share(self, column: str, test: Callable[[str], object]) -> float:
        """The share of a column's filled cells that pass, judged on the commonest."""
        common = self.values[column].most_common(200)
        return sum(n for cell, n in common if test(cell)) / (sum(n for _, n in common) or 1)

    def repeats(self, column: str) -> float:
        """The share of a column's filled cells whose value is in another row too."""
        cells = self.values[column]
        return sum(count for count in cells.values() if count > 1) / (cells.total() or 1)

    def follows(self, column: str, other: str) -> bool:
        """Whether rows that agree on the other column agree on this one, nearly always."""
        groups: defaultdict[str, set[str]] = defaultdict(set)
        for row in self.sample:
            if row.get(other) and row.get(column):
                groups[row[other]].add(row[column])
        return sum(map(len, groups.values())) <= 1.05 * len(groups)
