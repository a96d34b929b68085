"""An analysis as one HTML file that needs no server, script or network."""

from collections import defaultdict
from collections.abc import Iterator

from django.template.loader import render_to_string

from mining.kpa.polarity import OPINIONS
from mining.models import Analysis
from mining.services import summaries
from mining.services.summaries import Summary

BUSINESSES = 500
KEY_POINTS_PER_BUSINESS = 10
SENTENCES_PER_KEY_POINT = 3

# Splits the page where the businesses go. Users' text is escaped, so it cannot hold this.
_GAP = "<!-- businesses -->"


def report_html(analysis: Analysis) -> Iterator[str]:
    whole = summaries.summary_of(analysis)
    largest = analysis.summaries.order_by("-reviews", "business__name", "business__key")
    ids = (
        list(largest.values_list("business", flat=True)[:BUSINESSES])
        if whole.businesses > 1
        else []
    )
    context = _context(whole, None) | {"listed": len(ids), "only": None if ids else largest.first()}
    context["limit"] = KEY_POINTS_PER_BUSINESS
    head, tail = render_to_string("report/page.html", context).split(_GAP)
    yield head
    for business_id in ids:
        summary = summaries.summary_of(analysis, business_id)
        yield render_to_string("report/business.html", _context(summary, KEY_POINTS_PER_BUSINESS))
    yield tail


def _context(summary: Summary, limit: int | None) -> dict[str, object]:
    examples: dict[int, list[str]] = defaultdict(list)
    for wording, text in summaries.best_sentences(summary, SENTENCES_PER_KEY_POINT):
        examples[wording].append(text)
    sides = {
        polarity.word: [(share, examples[share.wording.pk]) for share in shares[:limit]]
        for polarity, shares in zip(OPINIONS, (summary.positive, summary.negative), strict=True)
    }
    return {"summary": summary, "sides": sides}
