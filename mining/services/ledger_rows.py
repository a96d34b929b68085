"""Reading from the database what a ledger lacks, and telling whether it lacks anything."""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from functools import cache, partial

import numpy as np
from django.db.models import Count, F, Max, Sum

from mining.kpa import ledger, periods
from mining.kpa.ledger import Column, Extra, Ledger, Table
from mining.models import AnalysedReview, Analysis, Match, Override, Review
from mining.services.bulk import STATEMENT_VALUES, batched

_HELD = np.dtype([("id", "i8"), ("business", "i8"), ("kind", "i1")])


def stamps(analysis: Analysis) -> tuple[int, str]:
    """What changes with any count, and what changes only with the reviews that are counted."""
    size = F("summaries__reviews") + F("summaries__foreign_reviews")
    revision, *shape = (
        Analysis.objects.filter(pk=analysis.pk)
        .values_list("revision", "domain__kept_columns", "started")
        .annotate(Count("summaries"), Max("summaries"), spread=Sum(size * F("summaries__business")))
        .get()
    )
    return revision, repr(shape)


def caught_up(analysis: Analysis, old: Ledger) -> Ledger:
    seen = AnalysedReview.objects.filter(analysis=analysis)
    held = np.fromiter(seen.values_list("review", "business", "kind").iterator(), _HELD)
    table = ledger.columns(held[np.argsort(held["id"])])
    fresh = ledger.updated(old, table, partial(_read, analysis))
    return replace(fresh, extras=_extras(analysis, fresh.reviews["id"]))


def _read(analysis: Analysis, ids: Column) -> tuple[Table, Table]:
    reviews, matches = [np.empty(0, ledger.REVIEW)], [np.empty(0, ledger.MATCH)]
    for part in batched(ids.tolist(), STATEMENT_VALUES):
        rows = Review.objects.filter(pk__in=part).values_list(
            "pk", "stars", "date", "date_precision"
        )
        facts = [(pk, stars, *_dated(day, precision)) for pk, stars, day, precision in rows]
        reviews.append(np.array(facts, ledger.REVIEW))
        # By review alone, or SQLite would walk all of the analysis's matches for each batch.
        nearby = Match.objects.filter(sentence__review__in=part).values_list(
            "analysis", "pk", "sentence__review", "wording", "polarity", "score"
        )
        own = [
            (pk, review, wording or ledger.UNMATCHED, polarity == "positive", score)
            for owner, pk, review, wording, polarity, score in nearby
            if owner == analysis.pk
        ]
        matches.append(np.array(own, ledger.MATCH))
    return ledger.columns(np.concatenate(reviews)), ledger.columns(np.concatenate(matches))


@cache
def _dated(day: date | None, precision: str) -> tuple[int, int, int, int]:
    if day is None:
        return ledger.UNDATED, date.max.toordinal() + 1, ledger.UNDATED, 1
    span = periods.YEAR if precision == Review.Precision.YEAR else 1
    month = periods.month_of(day) // span * span
    if precision in ("", Review.Precision.DAY):
        return day.toordinal(), day.toordinal(), month, span
    whole = periods.Period(month, month + span - 1)
    return whole.since.toordinal(), whole.until.toordinal(), month, span


def _extras(analysis: Analysis, ids: Column) -> dict[str, Extra]:
    """Read afresh for all reviews, since an import may give old ones a new column."""
    names = Analysis.objects.values_list("domain__kept_columns", flat=True).get(pk=analysis.pk)
    cells: dict[str, list[str | None]] = defaultdict(list)
    for part in batched(ids.tolist() if names else (), STATEMENT_VALUES):
        found = dict(Review.objects.filter(pk__in=part).values_list("pk", "extras"))
        for name in names:
            cells[name] += [found.get(pk, {}).get(name) for pk in part]
    return {name: Extra.of(cells[name]) for name in names}


def corrections(analysis: Analysis) -> dict[int, int]:
    """Today's wording of every match that an analyst has ever marked."""
    marked = Override.objects.filter(domain=analysis.domain_id).values("sentence")
    rows = Match.objects.filter(sentence__in=marked).values_list("analysis", "pk", "wording")
    return {pk: wording or ledger.UNMATCHED for owner, pk, wording in rows if owner == analysis.pk}
