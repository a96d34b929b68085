"""A key point over time, and which key points are rising and falling."""

from functools import cached_property

import numpy as np
from django.http import QueryDict

from mining.formats.charts import Axis, LineChart, Series
from mining.kpa import periods, proportions
from mining.kpa.ledger import UNDATED
from mining.kpa.periods import WINDOWS, Period
from mining.services import figures, filters
from mining.services.figures import Figure
from mining.services.reports.base import Report, Row, figure_row
from mining.services.reports.contrasts import Contrast, Line, Side
from mining.services.selections import Base, Selection, Topic

# A window with fewer reviews is in the table only: its interval would flatten the chart.
CHARTED = 10


def over_time(selection: Selection, topics: list[Topic], pair: tuple[Period, Period]) -> Contrast:
    sides = [Side(str(it), selection.under(selection.filters.during(it))) for it in pair]
    return Contrast(sides, topics, focus=1)


class Trends(Report):
    """Rising and falling compare the later half of the reviews with the earlier half."""

    name, label = "trends", "Trends"
    options = ("key_point", "window")

    def __init__(self, selection: Selection, query: QueryDict) -> None:
        super().__init__(selection, query)
        self.asked_window = filters.option(query, "window", WINDOWS)
        reviews = self.selection.ledger.reviews
        dated = self.selection.counted & (reviews["month"] != UNDATED)
        months = reviews["month"][dated]
        suitable = periods.widths(months, reviews["span"][dated])
        wide_enough = (it for it in suitable if it >= WINDOWS.get(self.asked_window, 1))
        self.width = next(wide_enough) if self.asked_window else periods.readable(suitable, months)
        self.offered = [name for name, width in WINDOWS.items() if width in suitable]
        self.window = next(name for name, width in WINDOWS.items() if width == self.width)
        self._placed = dated & (reviews["span"] <= self.width)
        sizes = np.bincount(reviews["month"][self._placed] // self.width)
        self._used = np.flatnonzero(sizes)
        self._sizes: list[int] = sizes[self._used].tolist()
        self.periods = [
            Period(n * self.width, (n + 1) * self.width - 1) for n in self._used.tolist()
        ]
        self.left_out = self.selection.base.reviews - sum(self._sizes)
        self.thin = sum(size < periods.ENOUGH for size in self._sizes)
        asked, topics = self.topic, self.source.topics
        if asked and asked not in topics:
            topics = [*topics, asked]
        pair = periods.halves(self.periods, self._sizes)
        self.contrast = over_time(self.selection, topics, pair) if pair else None
        if not asked and topics:
            self.topic = self.contrast.lines[0].topic if self.contrast else topics[0]

    @property
    def bases(self) -> list[tuple[str, Base]]:
        return [*super().bases, *(self.contrast.bases if self.contrast else ())]

    @cached_property
    def verdict(self) -> Line | None:
        """The charted key point in both halves."""
        lines = self.contrast.lines if self.contrast else []
        return next((it for it in lines if it.topic is self.topic), None)

    @property
    def suggestive(self) -> bool:
        """The change would hold up as the only question asked, but not as one among them all."""
        if not self.verdict or self.verdict.distinctive:
            return False
        before, after = (cell.figure for cell in self.verdict.cells)
        p = proportions.p_values(after.reviews, after.base, before.reviews, before.base)
        return bool(p <= proportions.ALPHA)

    @cached_property
    def points(self) -> list[tuple[Period, Figure]]:
        if not self.topic or not self.periods:
            return []
        it = self.selection
        labels = it.ledger.reviews["month"] // self.width
        [counts], _ = it.ledger.tabulate([self.topic.ids], self._placed, labels, self._used[-1] + 1)
        own = [it.filters.during(period) for period in self.periods]
        shares = figures.of([self.topic], own, counts[self._used], self._sizes)
        return list(zip(self.periods, shares, strict=True))

    @cached_property
    def scale(self) -> float:
        return max(it.high for _, it in self.points)

    @cached_property
    def chart(self) -> LineChart | None:
        shown = {period.first: it for period, it in self.points if it.base >= CHARTED}
        if len(shown) < 2 or not self.topic:
            return None
        x = list(range(min(shown), max(shown) + 1, self.width))
        y, low, high = (
            [getattr(shown.get(month), name, None) for month in x]
            for name in ("share", "low", "high")
        )
        return LineChart(
            f"{self.topic.quoted} by {self.window}",
            [Series(self.topic.text, x, y, low, high)],
            Axis(ticks={month: str(Period(month, month + self.width - 1)) for month in x}),
            Axis("Share of reviews, with its 95% interval", low=0, percent=True),
            "The table after this chart has the same figures.",
            legend=False,
        )

    def tables(self) -> dict[str, list[Row]]:
        points = [
            {"period": str(period), "from": f"{period.since}", "to": f"{period.until}"}
            | figure_row(figure)
            for period, figure in self.points
        ]
        return {"trend": points, "halves": self.contrast.rows("period") if self.contrast else []}

    def quoted(self) -> list[Figure]:
        own = [cell.figure for cell in self.verdict.cells] if self.verdict else []
        return own + (self.contrast.quoted() if self.contrast else [])
