"""An analysis as one HTML file that needs no server, script or network."""

from collections.abc import Iterator

import numpy as np
from django.template.loader import render_to_string

from mining.kpa.polarity import OPINIONS
from mining.models import Analysis
from mining.services import quotes, summaries
from mining.services.selections import Selection
from mining.services.summaries import Summary

BUSINESSES = 500
KEY_POINTS_PER_BUSINESS = 10
SENTENCES_PER_KEY_POINT = 3

# Splits the page where the businesses go. Users' text is escaped, so it cannot hold this.
_GAP = "<!-- businesses -->"


def report_html(analysis: Analysis) -> Iterator[str]:
    whole = summaries.summary_of(analysis)
    largest = analysis.summaries.order_by("-reviews", "business__name", "business__key")
    rows = list(largest.select_related("business")[:BUSINESSES]) if whole.businesses > 1 else []
    context = _context(whole, None) | {"listed": len(rows), "limit": KEY_POINTS_PER_BUSINESS}
    context["only"] = None if rows else largest.first()
    head, tail = render_to_string("report/page.html", context).split(_GAP)
    source = whole.selection.source.pinned()
    yield head
    wanted = np.isin(source.ledger.reviews["business"], [row.business_id for row in rows])
    own = dict(source.ledger.by_business(wanted))
    for row in (row for row in rows if row.business_id in own):
        selection = Selection(source.narrowed(own[row.business_id]), whole.selection.filters)
        context = _context(Summary(selection, row.business), KEY_POINTS_PER_BUSINESS)
        yield render_to_string("report/business.html", context)
    yield tail


def _context(summary: Summary, limit: int | None) -> dict[str, object]:
    sides = {}
    for polarity, shares in zip(OPINIONS, (summary.positive, summary.negative), strict=True):
        wanted = [(summary.selection, share.figure.topic) for share in shares[:limit]]
        examples = quotes.examples(wanted, SENTENCES_PER_KEY_POINT)
        sides[polarity.word] = list(zip(shares, examples, strict=False))
    return {"summary": summary, "sides": sides}
