"""The reports by name."""

from django.http import Http404, QueryDict

from mining.errors import InputError
from mining.models import Domain
from mining.services import filters, selections
from mining.services.reports.base import Report
from mining.services.reports.changes import Changes
from mining.services.reports.comparison import Comparison
from mining.services.reports.conflicts import Conflicts
from mining.services.reports.ranking import Ranking
from mining.services.reports.ratings import Ratings
from mining.services.reports.summary import SummaryReport
from mining.services.reports.trends import Trends

_ALL: tuple[type[Report], ...] = (
    Ranking, Comparison, Trends, Changes, Ratings, Conflicts, SummaryReport,
)  # fmt: skip
REPORTS = {it.name: it for it in _ALL}


def kind(name: str) -> type[Report]:
    if name not in REPORTS:
        raise Http404(f"There is no such report. Choose from {', '.join(REPORTS)}.")
    return REPORTS[name]


def build(domain: Domain, name: str, query: QueryDict) -> Report:
    """Refuses what it cannot read: to ignore a misspelt filter would hand out too much."""
    wanted, selection = kind(name), selections.select(domain, query)
    selection.filters.checked()
    for key in query:
        if key not in (*filters.NAMES, *wanted.options) and not key.startswith(filters.COLUMN):
            raise InputError(f"This report has no option “{key[:100]}”.")
    return wanted(selection, query)


def address(report: Report) -> str:
    """The query string that builds it again, and holds nothing else."""
    query = QueryDict(report.asked.query, mutable=True)
    for name in report.options:
        query.setlist(name, [it for it in report.query.getlist(name) if it])
    return query.urlencode()
