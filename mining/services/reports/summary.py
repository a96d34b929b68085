"""The summary of a business or of the domain, for handing over."""

from django.http import QueryDict

from mining.services.figures import Figure
from mining.services.reports.base import Report, Row, by_polarity, figure_row
from mining.services.selections import Selection
from mining.services.summaries import Summary


class SummaryReport(Report):
    name, label = "summary", "Summary"

    def __init__(self, selection: Selection, query: QueryDict) -> None:
        super().__init__(selection, query)
        # It compares nothing, so it keeps the base of the summary pages.
        self.selection = selection
        summary = Summary(selection)
        self.figures, self.scale = summary.figures, summary.scale
        self.sides = by_polarity(self.quoted())

    def tables(self) -> dict[str, list[Row]]:
        return {"key_points": [figure_row(it) for it in self.figures]}

    def quoted(self) -> list[Figure]:
        return [it for it in self.figures if it.reviews]
