"""Correcting an analysis's stored counts after a few of its matches have changed."""

from collections import Counter
from collections.abc import Iterable

from django.db.models import F, Sum

from mining.kpa import salience
from mining.models import AnalysedReview, Analysis, Match, Salience

Made = dict[tuple[int, int], set[int]]
"""The wordings that each (business, review) makes."""


def made(matches: Iterable[Match]) -> Made:
    found: Made = {}
    for it in matches:
        wordings = found.setdefault((it.business_id, it.sentence.review_id), set())
        if it.wording_id:
            wordings.add(it.wording_id)
    return found


def store(analysis: Analysis, before: Made, after: Made) -> None:
    saliences: Counter[tuple[int | None, int]] = Counter()
    matched: Counter[int] = Counter()
    for (business, review), now in after.items():
        then = before[business, review]
        for wording in now ^ then:
            for scope in (business, None):
                saliences[scope, wording] += 1 if wording in now else -1
        if now != then:
            matched[business] += bool(now) - bool(then)
            row = AnalysedReview.objects.filter(analysis=analysis, business=business, review=review)
            row.update(key_points=len(now))
    for (scope, wording), change in saliences.items():
        found = analysis.saliences.filter(business=scope, wording=wording).first()
        count = found or Salience(
            analysis=analysis, business_id=scope, wording_id=wording, reviews=0
        )
        count.reviews += change
        if count.reviews or scope is None:
            count.save()
        elif found:
            found.delete()
    for business, change in matched.items():
        base = analysis.summaries.filter(business=business)
        base.update(matched_reviews=F("matched_reviews") + change)
    if matched:
        _store_means(analysis)
    revise(analysis)


def revise(analysis: Analysis) -> None:
    """Tell whoever keeps figures of this analysis that they are out of date."""
    Analysis.objects.filter(pk=analysis.pk).update(revision=F("revision") + 1)
    analysis.refresh_from_db(fields=["revision"])


def _store_means(analysis: Analysis) -> None:
    totals = dict(analysis.saliences.values_list("business").annotate(Sum("reviews")))
    bases = analysis.summaries.values_list("business", "reviews", "matched_reviews")
    # The means ask only how many key points were made, not which.
    tallies = [
        salience.Tally(reviews, matched, key_points=Counter({0: totals.get(business, 0)}))
        for business, reviews, matched in bases
    ]
    analysis.coverage = salience.review_coverage(tallies)
    analysis.matches_per_review = salience.matches_per_review(tallies)
    analysis.save(update_fields=("coverage", "matches_per_review"))
