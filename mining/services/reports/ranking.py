"""Businesses or regions in order of how often their reviews make a key point."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from django.http import Http404, QueryDict

from mining.kpa import proportions
from mining.kpa.ledger import Column
from mining.services import figures, filters
from mining.services.figures import Figure
from mining.services.filters import Filters
from mining.services.paging import Paged
from mining.services.reports.base import Report, Row, figure_row
from mining.services.reports.contrasts import Cell, against_others
from mining.services.selections import Base, Kind, Selection, Topic
from mining.services.summaries import Summary

QUOTED = 10


class Entry(NamedTuple):
    rank: int
    business: int | None
    cell: Cell
    base: Base


class Ranking(Report):
    """Ordered by the end of each interval that is safe to claim, so few reviews win nothing."""

    name, label = "ranking", "Ranking"
    options = ("key_point", "by", "order")
    topic: Topic

    def __init__(self, selection: Selection, query: QueryDict) -> None:
        super().__init__(selection, query)
        self.by = filters.option(query, "by", ("business", "region"), "business")
        self.order = filters.option(query, "order", ("most", "least"), "most")
        it = self.selection
        self.topic = self.source.asked_topic(query) or _commonest_complaint(it)
        making = it.counted & it.ledger.marked(self.topic.ids)
        masks = making, it.counted, it.of_kind(Kind.BARE), it.of_kind(Kind.FOREIGN)
        self._keys, self._numbers = self._grouped(np.array([it.per_business(m) for m in masks]))
        counts, bases = self._numbers[:2]
        self._differences, self._p = against_others(counts, bases)
        low, high = proportions.interval(counts, bases)
        self._order = np.argsort(-low if self.order == "most" else high, kind="stable")
        # The wide interval of a business with two reviews should not shrink every other bar.
        self.scale = float(min(high.max(initial=0), 2 * low.max(initial=0) + 0.1))
        [self.overall] = figures.of([self.topic], [it.filters], [making.sum()], it.base.reviews)

    @property
    def title(self) -> str:
        return f"{self.selection.subject}, ranked by {self.topic.quoted}"

    @property
    def listed(self) -> Paged[Entry]:
        return Paged(np.arange(len(self._keys)), self._entries)

    def _entries(self, ranks: Column) -> list[Entry]:
        places = self._order[ranks].tolist()
        keys = [self._keys[place] for place in places]
        shares = figures.of([self.topic], [*map(self._filters, keys)], *self._numbers[:2, places])
        entries = []
        for rank, place, key, share in zip(ranks.tolist(), places, keys, shares, strict=True):
            label, business = (self.source.name(key), key) if isinstance(key, int) else (key, None)
            cell = Cell(label, share, float(self._differences[place]), float(self._p[place]))
            reviews, bare, foreign = self._numbers[1:, place].tolist()
            base = Base(reviews, bare, foreign, share.filters)
            entries.append(Entry(rank + 1, business, cell, base))
        return entries

    def tables(self) -> dict[str, list[Row]]:
        rows = [
            {"rank": it.rank, **it.cell.row(self.by), "business_id": it.business}
            | {"bare_verdicts": it.base.bare, "not_english": it.base.foreign}
            for it in self.listed
        ]
        return {"ranking": rows, "overall": [figure_row(self.overall)]}

    def quoted(self) -> list[Figure]:
        return [it.cell.figure for it in self.listed[:QUOTED]]

    def _grouped(self, numbers: Column) -> tuple[list[int | str], Column]:
        """The businesses or regions that have a base, by name, and their columns of `numbers`."""
        present = set(np.flatnonzero(numbers[1]).tolist())
        if self.by == "business":
            ids = [pk for pk in self.source.places if pk in present]
            return [*ids], numbers[:, ids]
        members = {name: [*present.intersection(it)] for name, it in self.source.regions.items()}
        sums = {name: numbers[:, ids].sum(axis=1) for name, ids in members.items() if ids}
        return [*sums], np.array([*sums.values()], np.int64).reshape(-1, len(numbers)).T

    def _filters(self, key: int | str) -> Filters:
        if isinstance(key, int):
            return replace(self.selection.filters, businesses=(key,))
        return replace(self.selection.filters, regions=(key,))


def _commonest_complaint(selection: Selection) -> Topic:
    topics = [it.topic for it in Summary(selection).figures]
    if not topics:
        raise Http404("This domain has no key points to rank by.")
    return next((it for it in topics if it.polarity == "negative"), topics[0])
