"""What changed: the latest period against the one before it, overall and in each business."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.http import QueryDict

from mining.kpa import periods, proportions
from mining.kpa.ledger import UNDATED
from mining.kpa.periods import WINDOWS, Period
from mining.services import figures, filters
from mining.services.figures import Figure
from mining.services.reports.base import Report, Row
from mining.services.reports.contrasts import Cell, Line, against_others
from mining.services.reports.trends import over_time
from mining.services.selections import Base, Place, Selection

# In each of its two periods. Testing smaller businesses would only raise the bar for the others.
FEWEST = 10
MOST_MOVERS = 40


class Mover(NamedTuple):
    business: Place
    line: Line


class Changes(Report):
    """The period ends with the latest review, or with `to`. With `from`, it starts there."""

    name, label = "changes", "What changed"
    options = ("window",)
    windows = tuple(WINDOWS)

    def __init__(self, selection: Selection, query: QueryDict, end: int | None = None) -> None:
        super().__init__(selection, query)
        self.asked_window = filters.option(query, "window", WINDOWS)
        asked = self.selection.filters
        # The earlier period lies before the dates that were asked for.
        self._open = self.selection.under(replace(asked, since=None))
        self._dated = self._open.counted & (self._open.ledger.reviews["month"] != UNDATED)
        self.end = end or self._last_month()
        self.contrast = None
        if self.end is not None:
            self.contrast = over_time(self._open, self.source.topics, self._pair(each=False))

    @property
    def bases(self) -> list[tuple[str, Base]]:
        return self.contrast.bases if self.contrast else super().bases

    @property
    def heading(self) -> str:
        return " against ".join(label for label, _ in reversed(self.bases))

    @property
    def thin(self) -> bool:
        return any(base.reviews < periods.ENOUGH for _, base in self.bases)

    @cached_property
    def several(self) -> bool:
        """Whether it covers more than one business."""
        return bool(self.contrast and np.count_nonzero(self._open.per_business(self._dated)) > 1)

    @cached_property
    def business_periods(self) -> tuple[Period, Period]:
        """One business has fewer reviews than all of them, and so needs longer periods."""
        return self._pair(each=True)

    @cached_property
    def movers(self) -> list[Mover]:
        """The changes in single businesses that hold up among all that were looked at."""
        if not self.several:
            return []
        it, topics = self._open, self.source.topics
        before, after = (it.under(it.filters.during(period)) for period in self.business_periods)
        sizes = np.minimum(it.per_business(before.counted), it.per_business(after.counted))
        ids = np.flatnonzero(sizes >= FEWEST)
        businesses = it.ledger.reviews["business"]
        labels = 2 * (np.cumsum(sizes >= FEWEST) - 1)[businesses] + after.counted
        chosen = (before.counted | after.counted) & (sizes >= FEWEST)[businesses]
        counts, bases = it.ledger.tabulate([t.ids for t in topics], chosen, labels, 2 * len(ids))
        counts, bases = counts.reshape(len(topics), len(ids), 2), bases.reshape(-1, 2)
        differences, p = against_others(counts, bases, slice(1, 2))
        found = np.argwhere(p[..., 1] <= proportions.ALPHA).tolist()
        movers = []
        for row, column in sorted(found, key=lambda at: -abs(differences[*at, 1]))[:MOST_MOVERS]:
            pk = int(ids[column])
            own = [replace(side.filters, businesses=(pk,)) for side in (before, after)]
            shares = figures.of([topics[row]], own, counts[row, column], bases[column])
            tests = differences[row, column].tolist(), p[row, column].tolist()
            cells = list(map(Cell, map(str, self.business_periods), shares, *tests))
            movers.append(Mover(self.source.places[pk], Line(topics[row], cells)))
        return movers

    def of_each_business(self) -> Iterator[tuple[Place, "Changes"]]:
        """Each in the shortest periods that its own reviews allow, up to the same month."""
        for pk, ledger in self.source.ledger.by_business(self._open.chosen):
            own = replace(self.selection.filters, businesses=(pk,))
            part = Selection(self.source.narrowed(ledger), own)
            yield self.source.places[pk], Changes(part, self.query, self.end)

    def tables(self) -> dict[str, list[Row]]:
        movers = [
            {"business": business.name, "business_id": business.pk} | cell.row("period")
            for business, line in self.movers
            for cell in line.cells
        ]
        return {"changes": self.contrast.rows("period") if self.contrast else [], "movers": movers}

    def quoted(self) -> list[Figure]:
        own = self.contrast.quoted() if self.contrast else []
        return own + [cell.figure for it in self.movers for cell in it.line.cells]

    def _last_month(self) -> int | None:
        """Of the whole domain, so that a business's page and its file cover the same time."""
        if not self._dated.any():
            return None
        reviews, until = self.source.ledger.reviews, self.selection.filters.until
        last = int(reviews["month"].max())
        return min(last, periods.month_of(until)) if until else last

    def _pair(self, each: bool) -> tuple[Period, Period]:
        end, since = self.end or 0, self.selection.filters.since
        if since:
            start = periods.month_of(since)
            end = max(start, end)
            return Period(2 * start - end - 1, start - 1), Period(start, end)
        names = "month", "span", "business"
        months, spans, owners = (self._open.ledger.reviews[it][self._dated] for it in names)
        narrowest = WINDOWS.get(self.asked_window, 1)
        return periods.latest(months, spans, owners * each, end, narrowest)
