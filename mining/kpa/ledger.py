"""An analysis as flat arrays, from which any share of any part of its reviews is counted quickly.

A table is a dict of equally long columns. Nothing is changed in place, so threads may share it.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Column = NDArray[Any]
Table = dict[str, Column]
Mask = NDArray[np.bool_]

UNMATCHED = 0
UNDATED = -1

# `first` and `last` are the ordinals of the days that the date may mean. See periods.py for `month`
# and `span`. Stars are NaN where there are none.
REVIEW = np.dtype(
    [
        ("id", "i8"),
        ("stars", "f8"),
        ("first", "i4"),
        ("last", "i4"),
        ("month", "i4"),
        ("span", "i1"),
    ]
)
MATCH = np.dtype(
    [("id", "i8"), ("review", "i8"), ("wording", "i4"), ("positive", "?"), ("score", "f4")]
)


@dataclass(frozen=True)
class Extra:
    """A kept column: each review's place in `values`, or -1 if its cell is empty."""

    values: list[str]
    codes: Column

    @classmethod
    def of(cls, cells: Sequence[str | None]) -> "Extra":
        values = sorted({cell for cell in cells if cell}, key=lambda it: (it.casefold(), it))
        places: dict[str | None, int] = {value: place for place, value in enumerate(values)}
        return cls(values, np.array([places.get(cell, -1) for cell in cells], np.int32))

    def among(self, wanted: Collection[str]) -> Mask:
        return np.array([*(value in wanted for value in self.values), False])[self.codes]


@dataclass(frozen=True)
class Ledger:
    reviews: Table
    """In order of id: the columns of REVIEW, with `business` and `kind`."""
    matches: Table
    """The best first: the columns of MATCH, with the review's `row` in place of its id."""
    extras: dict[str, Extra] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.reviews["id"])

    def making(self, wordings: Collection[int]) -> Column:
        """The rows of the reviews that make any of these key points, each once."""
        if len(wordings) == 1:
            return self._single.get(next(iter(wordings)), self.matches["row"][:0])
        return np.flatnonzero(self.marked(wordings))

    def marked(self, wordings: Collection[int]) -> Mask:
        """The same as a mask."""
        found = np.zeros(len(self), bool)
        for wording in wordings:
            found[self.making([wording])] = True
        return found

    @cached_property
    def matched(self) -> Mask:
        return self.marked(self._single)

    @cached_property
    def _single(self) -> dict[int, Column]:
        matches = take(self.matches, self.matches["wording"] != UNMATCHED, "wording", "row")
        pairs = np.sort(matches["wording"].astype(np.int64) << 32 | matches["row"])
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        rows = pairs & 0xFFFFFFFF
        return {wording: rows[span] for wording, span in _runs(pairs >> 32)}

    def count(self, groups: Sequence[Collection[int]], chosen: Mask) -> list[int]:
        """How many of the chosen reviews make each group of key points."""
        return [int(np.count_nonzero(chosen[self.making(group)])) for group in groups]

    def tabulate(
        self, groups: Sequence[Collection[int]], chosen: Mask, labels: Column, size: int
    ) -> tuple[Column, Column]:
        """The same by each review's label, below `size`: counts (group by label) and bases."""
        bins = np.where(chosen, labels, size).astype(np.int32)
        counts = [np.bincount(bins[self.making(it)], minlength=size + 1)[:size] for it in groups]
        bases = np.bincount(bins, minlength=size + 1)[:size]
        return np.array(counts, np.int64).reshape(len(groups), size), bases

    def places(self, wordings: Collection[int], chosen: Mask) -> Column:
        """Where the chosen reviews' matches to these wordings are, the best first."""
        wanted = np.zeros(len(self.matches["wording"]), bool)
        for wording in wordings:
            wanted |= self.matches["wording"] == wording
        places = np.flatnonzero(wanted)
        return places if chosen.all() else places[chosen[self.matches["row"][places]]]

    def best_first(self, wordings: Collection[int], chosen: Mask) -> Column:
        """The rows of the chosen reviews that make any of these, by their best match."""
        rows = self.matches["row"][self.places(wordings, chosen)]
        order, first = np.arange(len(rows)), np.full(len(self), len(rows))
        np.minimum.at(first, rows, order)
        return np.asarray(rows[first[rows] == order])

    def corrected(self, wordings: dict[int, int]) -> "Ledger":
        """With these matches, by id, given to these wordings."""
        places = np.flatnonzero(np.isin(self.matches["id"], list(wordings)))
        now = np.array([wordings[pk] for pk in self.matches["id"][places].tolist()], np.int32)
        before = self.matches["wording"][places]
        if (now == before).all():
            return self
        column = self.matches["wording"].copy()
        column[places] = now
        changed = replace(self, matches=self.matches | {"wording": column})
        # Only the key points that gained or lost a sentence are gathered again.
        touched = {*now[now != before].tolist(), *before[now != before].tolist()} - {UNMATCHED}
        again = {it: np.unique(self.matches["row"][column == it]) for it in touched}
        vars(changed)["_single"] = self._single | again
        return changed

    def by_business(self, chosen: Mask) -> Iterator[tuple[int, "Ledger"]]:
        """A small ledger of each business's chosen reviews, in one pass over the large one."""
        business = self.reviews["business"]
        own_rows = _grouped(business, np.flatnonzero(chosen))
        own_places = _grouped(
            business[self.matches["row"]], np.flatnonzero(chosen[self.matches["row"]])
        )
        for pk, rows in own_rows.items():
            matches = take(self.matches, own_places.get(pk, rows[:0]))
            matches["row"] = np.searchsorted(rows, matches["row"])
            extras = {name: replace(it, codes=it.codes[rows]) for name, it in self.extras.items()}
            yield pk, Ledger(take(self.reviews, rows), matches, extras)


def empty() -> Ledger:
    matches = columns(np.empty(0, MATCH))
    matches["row"] = matches.pop("review")
    return Ledger(columns(np.empty(0, REVIEW)), matches)


def updated(old: Ledger, held: Table, read: Callable[[Column], tuple[Table, Table]]) -> Ledger:
    """The ledger of the reviews in `held`, a table of `id`, `business` and `kind` in order of id.

    `read` gives the REVIEW and MATCH columns of those that the old ledger lacks.
    """
    new_reviews, new_matches = read(held["id"][~np.isin(held["id"], old.reviews["id"])])
    reviews = _joined(take(old.reviews, np.isin(old.reviews["id"], held["id"])), new_reviews)
    reviews = take(reviews, np.argsort(reviews["id"], kind="stable"))
    # A review may have been deleted between the two readings.
    reviews |= take(held, np.isin(held["id"], reviews["id"]))
    matches = _joined(old.matches | {"review": old.reviews["id"][old.matches["row"]]}, new_matches)
    matches = take(matches, np.isin(matches["review"], reviews["id"]))
    matches["row"] = np.searchsorted(reviews["id"], matches.pop("review")).astype(np.int32)
    return Ledger(reviews, take(matches, np.lexsort((matches["id"], -matches["score"]))))


def columns(records: Column) -> Table:
    return {name: records[name].copy() for name in records.dtype.names or ()}


def take(table: Table, rows: Column, *names: str) -> Table:
    return {name: table[name][rows] for name in names or table}


def _joined(first: Table, second: Table) -> Table:
    return {name: np.concatenate([first[name], column]) for name, column in second.items()}


def _runs(ordered: Column) -> Iterator[tuple[int, slice]]:
    edges = [*np.flatnonzero(np.diff(ordered, prepend=-1)).tolist(), len(ordered)]
    for start, end in pairwise(edges):
        yield int(ordered[start]), slice(start, end)


def _grouped(labels: Column, places: Column) -> dict[int, Column]:
    ordered = places[np.argsort(labels[places], kind="stable")]
    return {label: ordered[span] for label, span in _runs(labels[ordered])}
