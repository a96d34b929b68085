"""Keeping an analysis's stored counts true to its rows for each review and sentence."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any, TypeVar, cast

from django.db.models import Avg, Count, F, Model, Q, QuerySet, Sum

from mining.kpa import salience
from mining.models import AnalysedReview, Analysis, BusinessSummary, Domain, Match, Salience
from mining.services import domains
from mining.services.bulk import STATEMENT_VALUES, batched, insert_rows

Kind = AnalysedReview.Kind
Row = TypeVar("Row", bound=Model)

Made = dict[tuple[int, int], set[int]]
"""The wordings that each (business, review) makes."""
Counts = Counter[tuple[int, int]]
"""Reviews by (business, wording)."""

_BASES = ("reviews", "bare_reviews", "foreign_reviews")


def locked(domain: Domain) -> Analysis | None:
    """The current analysis, which nobody else replaces or changes until we commit."""
    return domains.lock(domain).analysis


def own(analysis: Analysis, model: type[Row]) -> QuerySet[Row]:
    """Its rows, to be narrowed down by another index than that on analyses.

    SQLite would prefer that one and walk them all, were it not hidden by the sum.
    """
    rows: Any = model._default_manager.alias(owner=F("analysis") + 0)
    return cast("QuerySet[Row]", rows.filter(owner=analysis.pk))


def made(matches: Iterable[Match]) -> Made:
    found: Made = {}
    for it in matches:
        wordings = found.setdefault((it.business_id, it.sentence.review_id), set())
        if it.wording_id:
            wordings.add(it.wording_id)
    return found


def counted(matches: QuerySet[Match]) -> Counts:
    rows = matches.filter(wording__isnull=False).values_list("business", "wording")
    counts = rows.annotate(count=Count("sentence__review", distinct=True))
    return Counter({(business, wording): count for business, wording, count in counts})


def store(analysis: Analysis, before: Made, after: Made) -> None:
    """After a few matches have changed their key point."""
    changes: Counts = Counter()
    matched: Counter[int] = Counter()
    for (business, review), now in after.items():
        then = before[business, review]
        for wording in now ^ then:
            changes[business, wording] += 1 if wording in now else -1
        if now != then:
            matched[business] += bool(now) - bool(then)
            row = AnalysedReview.objects.filter(analysis=analysis, business=business, review=review)
            row.update(key_points=len(now))
    shift(analysis, changes)
    for business, change in matched.items():
        base = analysis.summaries.filter(business=business)
        base.update(matched_reviews=F("matched_reviews") + change)
    if matched:
        _store_totals(analysis)
    revise(analysis)


def shift(analysis: Analysis, changes: Counts) -> None:
    """Add these, which may be negative, to the saliences of their businesses and of the domain."""
    whole: Counter[int] = Counter()
    for (_, wording), change in changes.items():
        whole[wording] += change
    for wording, change in whole.items():
        row = analysis.saliences.filter(business=None, wording=wording)
        row.update(reviews=F("reviews") + change)
    counts, replaced = changes.copy(), []
    for part in batched({business for business, _ in changes}, STATEMENT_VALUES):
        stored = analysis.saliences.filter(business__in=part)
        for pk, business, wording, count in stored.values_list(
            "pk", "business", "wording", "reviews"
        ):
            if (business, wording) in changes:
                counts[business, wording] += count
                replaced.append(pk)
    for part in batched(replaced, STATEMENT_VALUES):
        Salience.objects.filter(pk__in=part).delete()
    rows = ((analysis.pk, *key, count) for key, count in sorted(counts.items()) if count)
    insert_rows(Salience, ("analysis", "business", "wording", "reviews"), rows)


def bases(analysis: Analysis, businesses: Collection[int] | None = None) -> None:
    """Count the reviews of these businesses, or of all, and then those of the analysis."""
    english = ~Q(kind=Kind.FOREIGN)
    figures = {
        "reviews": Count("pk", filter=english),
        "bare_reviews": Count("pk", filter=Q(kind=Kind.BARE)),
        "foreign_reviews": Count("pk", filter=~english),
        "matched_reviews": Count("pk", filter=Q(key_points__gt=0)),
        "mean_stars": Avg("review__stars", filter=english),
    }
    parts = batched(businesses or (), STATEMENT_VALUES)
    for scope in [Q()] if businesses is None else (Q(business__in=part) for part in parts):
        seen = AnalysedReview.objects.filter(scope, analysis=analysis).order_by("business_id")
        rows = list(seen.values_list("analysis", "business").annotate(**figures))
        analysis.summaries.filter(scope).delete()
        insert_rows(BusinessSummary, ("analysis", "business", *figures), rows)
    _store_totals(analysis)


def revise(analysis: Analysis) -> None:
    """Tell whoever keeps figures of this analysis that they are out of date."""
    Analysis.objects.filter(pk=analysis.pk).update(revision=F("revision") + 1)
    analysis.refresh_from_db(fields=["revision"])


def _store_totals(analysis: Analysis) -> None:
    totals = dict(analysis.saliences.values_list("business").annotate(Sum("reviews")))
    rows = list(analysis.summaries.values_list("business", "matched_reviews", *_BASES))
    for place, name in enumerate(_BASES, 2):
        setattr(analysis, name, sum(row[place] for row in rows))
    tallies = [
        salience.Tally(reviews, matched, totals.get(business, 0))
        for business, matched, reviews, *_ in rows
        if reviews
    ]
    analysis.coverage = salience.review_coverage(tallies) if tallies else 0
    analysis.matches_per_review = salience.matches_per_review(tallies) if tallies else 0
    analysis.save(update_fields=(*_BASES, "coverage", "matches_per_review"))
