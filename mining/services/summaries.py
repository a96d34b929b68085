"""Reading an analysis: the summary of a domain or a business, and the reviews behind each number.

Everything is reached through its domain. What is missing raises `Http404` with the reason, which
pages and the API both turn into their own 404.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from django.db.models import Count, F, FloatField, Max, Min, QuerySet, Sum, Window
from django.db.models.functions import Cast, Lower, NullIf, RowNumber
from django.http import Http404
from django.shortcuts import get_object_or_404

from mining.models import (
    AnalysedReview,
    Analysis,
    Business,
    BusinessSummary,
    Domain,
    KeyPoint,
    Match,
    Review,
    Salience,
    Sentence,
    Wording,
)
from mining.services.search import pattern

_BUSINESS_ORDERS: dict[str, Any] = {
    "name": Lower("business__name"),
    "reviews": F("reviews"),
    "stars": F("mean_stars"),
    "coverage": Cast("matched_reviews", FloatField())
    / NullIf("reviews", 0.0, output_field=FloatField()),
}
BUSINESS_SORTS = tuple(sign + name for name in _BUSINESS_ORDERS for sign in ("", "-"))
DEFAULT_SORT = "-reviews"


@dataclass(frozen=True)
class Share:
    """A key point's salience: the reviews that make it, out of all those in the summary."""

    wording: Wording
    reviews: int
    total_reviews: int

    @property
    def percent(self) -> float:
        return 100 * self.reviews / self.total_reviews if self.total_reviews else 0.0


@dataclass(frozen=True)
class Summary:
    """The key points of one business, or of the whole domain, the most often made first."""

    analysis: Analysis
    business: Business | None
    businesses: int
    reviews: int
    matched_reviews: int
    mean_stars: float | None
    shares: list[Share] = field(default_factory=list)

    @property
    def unmatched_reviews(self) -> int:
        return self.reviews - self.matched_reviews

    @property
    def positive(self) -> list[Share]:
        return [share for share in self.shares if share.wording.polarity == "positive"]

    @property
    def negative(self) -> list[Share]:
        return [share for share in self.shares if share.wording.polarity == "negative"]

    @property
    def notes(self) -> list[str]:
        """What the mining and the matching found missing."""
        return list(dict.fromkeys([*self.analysis.key_point_set.notes, *self.analysis.notes]))

    @property
    def scope(self) -> dict[str, Any]:
        """The filter that selects this summary's rows in any table of results."""
        return {"analysis": self.analysis} | ({"business": self.business} if self.business else {})


@dataclass(frozen=True)
class Quote:
    """A review with the sentences that it is shown for, in reading order."""

    review: Review
    matches: list[Match]


@dataclass(frozen=True)
class Quotes:
    """A long list of quotes for a paginator: only the slice that is asked for gets loaded."""

    keys: QuerySet[Any, Any]
    load: Callable[[list[int]], list[Quote]]

    def __len__(self) -> int:
        return self.keys.count()

    def __getitem__(self, span: slice) -> list[Quote]:
        return self.load(list(self.keys[span]))

    def __iter__(self) -> Iterator[Quote]:
        return iter(self[:])


def current_analysis(domain: Domain) -> Analysis:
    if domain.analysis is None:
        raise Http404("This domain has not been analysed yet. Start an analysis first.")
    return domain.analysis


def analyses(domain: Domain) -> QuerySet[Analysis]:
    """The finished analyses, newest first."""
    finished = domain.analyses.filter(finished__isnull=False)
    return finished.select_related("key_point_set", "bundle").order_by("-pk")


def businesses(
    domain: Domain, search: str = "", sort: str = DEFAULT_SORT
) -> QuerySet[BusinessSummary]:
    """The analysed businesses whose names hold every word of `search`, in one of BUSINESS_SORTS."""
    rows = BusinessSummary.objects.filter(analysis=current_analysis(domain))
    for word in search.split():
        rows = rows.filter(business__name__regex=pattern(word))
    column = _BUSINESS_ORDERS[sort.removeprefix("-")]
    order = column.desc if sort.startswith("-") else column.asc
    return rows.select_related("business").order_by(
        order(nulls_last=True), _BUSINESS_ORDERS["name"], "business_id"
    )


def summary(domain: Domain, business_id: int | None = None) -> Summary:
    return summary_of(current_analysis(domain), business_id)


def summary_of(analysis: Analysis, business_id: int | None = None) -> Summary:
    """A business's summary, which omits the key points that it lacks, or else the domain's."""
    bases = analysis.summaries.all()
    if business_id is None:
        totals = bases.aggregate(count=Count("pk"), matched=Sum("matched_reviews", default=0))
        empty = Summary(analysis, None, totals["count"], analysis.reviews, totals["matched"], None)
    else:
        business = get_object_or_404(Business, domain=analysis.domain_id, pk=business_id)
        base = get_object_or_404(bases, business=business)
        empty = Summary(analysis, business, 1, base.reviews, base.matched_reviews, base.mean_stars)
    saliences = Salience.objects.filter(analysis=analysis, business=business_id)
    ranked = saliences.select_related("wording").order_by("-reviews", "wording_id")
    return replace(empty, shares=[Share(row.wording, row.reviews, empty.reviews) for row in ranked])


def share(summary: Summary, key_point_id: int) -> Share:
    """One key point of the analysed set, which is at zero for a business that lacks it."""
    for found in summary.shares:
        if found.wording.key_point_id == key_point_id:
            return found
    key_point = get_object_or_404(KeyPoint, pk=key_point_id)
    in_set = Wording.objects.filter(entries__key_point_set=summary.analysis.key_point_set_id)
    return Share(get_object_or_404(in_set, key_point=key_point), 0, summary.reviews)


def matched_reviews(summary: Summary, wording: Wording) -> Quotes:
    """One quote for each review that a share counts, the best match first."""
    matches = Match.objects.filter(**summary.scope, wording=wording)

    def load(review_ids: list[int]) -> list[Quote]:
        by_review = _by_review(matches, review_ids)
        return [Quote(by_review[pk][0].sentence.review, by_review[pk]) for pk in review_ids]

    ranked = matches.values("sentence__review").annotate(best=Max("score"))
    ranked = ranked.order_by("-best", "sentence__review_id")
    return Quotes(ranked.values_list("sentence__review", flat=True), load)


def best_sentences(summary: Summary, each: int) -> list[tuple[int, str]]:
    """(wording id, text) of the best few matches of every key point, no two of them the same."""
    place = Window(RowNumber(), partition_by="wording", order_by=("-score", "pk"))
    matches = Match.objects.filter(**summary.scope, wording__isnull=False)
    # Many people write "Great location." in just those words, and it always scores best.
    firsts = matches.values("wording", "sentence__digest").annotate(first=Min("pk")).values("first")
    different = Match.objects.filter(pk__in=firsts)
    best = different.annotate(place=place).filter(place__lte=each).values("pk")
    rows = Match.objects.filter(pk__in=best).order_by("-score", "pk")
    return list(rows.values_list("wording", Sentence.text_in_sql("sentence")))


def unmatched_sentences(summary: Summary, polarity: str = "") -> Quotes:
    """One quote for each sentence with an opinion and no key point, the nearest miss first."""
    misses = Match.objects.filter(**summary.scope, wording=None)
    if polarity:
        misses = misses.filter(polarity=polarity)

    def load(ids: list[int]) -> list[Quote]:
        found = _with_reviews(Match.objects.all()).in_bulk(ids)
        return [Quote(found[pk].sentence.review, [found[pk]]) for pk in ids]

    return Quotes(
        misses.order_by("-score", "polarity", "sentence_id").values_list("pk", flat=True), load
    )


def unmatched_reviews(summary: Summary) -> Quotes:
    """The reviews that count in the base and make no key point."""
    rows = AnalysedReview.objects.filter(**summary.scope, key_points=0)

    def load(ids: list[int]) -> list[Quote]:
        found = Review.objects.select_related("business").in_bulk(ids)
        # Naming the businesses keeps SQLite from walking all of the analysis's matches.
        nearby = summary.analysis.matches.filter(
            business__in={it.business_id for it in found.values()}
        )
        opinions = _by_review(nearby, ids)
        return [Quote(found[pk], opinions[pk]) for pk in ids]

    return Quotes(rows.order_by("business_id", "pk").values_list("review", flat=True), load)


def _by_review(matches: QuerySet[Match], review_ids: list[int]) -> dict[int, list[Match]]:
    by_review = defaultdict(list)
    # By sentence, since SQLite answers a join by walking all of the key point's matches.
    sentences = Sentence.objects.filter(review__in=review_ids)
    for match in _with_reviews(matches.filter(sentence__in=sentences)):
        by_review[match.sentence.review_id].append(match)
    return by_review


def _with_reviews(matches: QuerySet[Match]) -> QuerySet[Match]:
    related = "sentence__review__business", "override", "wording", "model_wording"
    return matches.select_related(*related).order_by("sentence__start")
