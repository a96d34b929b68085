"""The summary of a business or of the domain, for handing over."""

from collections.abc import Sequence

from django.http import QueryDict

from mining.errors import InputError
from mining.services import findings, quotes
from mining.services.figures import Figure
from mining.services.quotes import Quotes
from mining.services.reports.base import Report, Row, by_polarity, figure_row
from mining.services.selections import Selection
from mining.services.summaries import Summary

NO_LOCAL = "Local key points are left out, since they could not be mined just now."


class SummaryReport(Report):
    name, label = "summary", "Summary"

    def __init__(self, selection: Selection, query: QueryDict) -> None:
        super().__init__(selection, query)
        # It compares nothing, so it keeps the base of the summary pages.
        self.selection = selection
        summary = Summary(selection)
        self.figures, self.scale = summary.figures, summary.scale
        self.sides = by_polarity([it for it in self.figures if it.reviews])
        self.local: dict[Figure, Quotes] = {}
        self.note = ""
        if len(selection.filters.businesses) == 1:
            try:
                found = findings.local(selection)
                self.local = {it.as_local(selection.filters): it.quotes for it in found}
            except InputError:
                self.note = NO_LOCAL
        # One that no chosen review makes would tell a reader of the reviews that were left out.
        self.local = {figure: own for figure, own in self.local.items() if figure.reviews}
        self.local_sides = by_polarity([*self.local])

    def tables(self) -> dict[str, list[Row]]:
        more = {
            "local_key_points": [figure_row(it) for it in self.local],
            "notes": [{"note": self.note}] if self.note else [],
        }
        tables = {"key_points": [figure_row(it) for it in self.figures]}
        return tables | {name: rows for name, rows in more.items() if rows}

    def quoted(self) -> list[Figure]:
        return [it for it in (*self.figures, *self.local) if it.reviews]

    def examples(self, shares: Sequence[Figure], each: int) -> list[list[str]]:
        return [
            quotes.examples_among(self.local[it], each) if it in self.local else published
            for it, published in zip(shares, super().examples(shares, each), strict=True)
        ]
