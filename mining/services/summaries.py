"""Reading an analysis: the summary of a domain or a business, and the reviews behind each number.

Everything is reached through its domain. What is missing raises `Http404` with the reason, which
pages and the API both turn into their own 404.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from mining.models import Analysis, Business, Domain, Wording
from mining.services import figures, filters, quotes
from mining.services.figures import Figure
from mining.services.filters import Filters
from mining.services.quotes import Quotes
from mining.services.search import pattern
from mining.services.selections import Base, Kind, Place, Selection, Source
from mining.services.selections import current_analysis as current_analysis


class BusinessRow(NamedTuple):
    business: Place
    reviews: int
    matched_reviews: int
    bare_reviews: int
    foreign_reviews: int
    mean_stars: float | None


_BUSINESS_ORDERS: dict[str, Callable[[BusinessRow], Any]] = {
    "name": lambda row: row.business.name.casefold(),
    "reviews": lambda row: row.reviews,
    "stars": lambda row: row.mean_stars,
    "coverage": lambda row: row.matched_reviews / row.reviews if row.reviews else None,
}
BUSINESS_SORTS = tuple(sign + name for name in _BUSINESS_ORDERS for sign in ("", "-"))
DEFAULT_SORT = "-reviews"


@dataclass(frozen=True)
class Share:
    """A key point's salience: the reviews that make it, out of all those in the summary."""

    wording: Wording
    figure: Figure

    @property
    def reviews(self) -> int:
        return self.figure.reviews

    @property
    def total_reviews(self) -> int:
        return self.figure.base

    @property
    def percent(self) -> float:
        return 100 * self.reviews / self.total_reviews if self.total_reviews else 0.0

    @property
    def low(self) -> float:
        return 100 * self.figure.low

    @property
    def high(self) -> float:
        return 100 * self.figure.high


@dataclass(frozen=True)
class Summary:
    """The key points of one business, or of the whole domain, the most often made first."""

    selection: Selection
    business: Business | None = None

    @property
    def analysis(self) -> Analysis:
        return self.selection.source.analysis

    @property
    def base(self) -> Base:
        return self.selection.base

    @property
    def reviews(self) -> int:
        return self.base.reviews

    @cached_property
    def rows(self) -> list[BusinessRow]:
        return _business_rows(self.selection)

    @cached_property
    def businesses(self) -> int:
        return int(np.count_nonzero(self.selection.per_business(self.selection.chosen)))

    @cached_property
    def coverage(self) -> float:
        """The share of reviews with a match, averaged over businesses."""
        it = self.selection
        if not it.filters:
            return self.analysis.coverage
        bases, matched = (it.per_business(it.counted, by) for by in (None, it.ledger.matched))
        return float((matched[bases > 0] / bases[bases > 0]).mean()) if self.reviews else 0.0

    @cached_property
    def matched_reviews(self) -> int:
        return int(np.count_nonzero(self.selection.counted & self.selection.ledger.matched))

    @property
    def unmatched_reviews(self) -> int:
        return self.reviews - self.matched_reviews

    @cached_property
    def mean_stars(self) -> float | None:
        """Of a business only."""
        return self.rows[0].mean_stars if self.business and self.rows else None

    @cached_property
    def figures(self) -> list[Figure]:
        """Of every key point and theme."""
        topics = self.selection.source.topics
        found = figures.of(
            topics, [self.selection.filters], self.selection.count(topics), self.reviews
        )
        return sorted(found, key=lambda it: (-it.reviews, it.topic.ids))

    @cached_property
    def shares(self) -> list[Share]:
        """A business's summary omits the key points that it lacks."""
        shown = (it for it in self.figures if it.reviews or not self.business)
        return [Share(it.topic.wordings[0], it) for it in shown if not it.topic.theme]

    @cached_property
    def scale(self) -> float:
        """Both sides share it, so that a longer bar always means more reviews."""
        return max((it.high for it in self.figures), default=1)

    @property
    def themes(self) -> list[Figure]:
        return [it for it in self.figures if it.topic.theme and (it.reviews or not self.business)]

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
    def query(self) -> str:
        """Its filters, for an address that names its business itself."""
        return self.wider_query if self.business else self.selection.filters.query

    @cached_property
    def wider_query(self) -> str:
        """Its filters, but for that on businesses."""
        return replace(self.selection.filters, businesses=()).query


def analyses(domain: Domain) -> QuerySet[Analysis]:
    """The finished analyses, newest first."""
    finished = domain.analyses.filter(finished__isnull=False)
    return finished.select_related("key_point_set", "bundle").order_by("-pk")


def businesses(
    domain: Domain, search: str = "", sort: str = DEFAULT_SORT, chosen: Filters = filters.NONE
) -> list[BusinessRow]:
    return listed(summary(domain, chosen=chosen), search, sort)


def listed(summary: Summary, search: str, sort: str) -> list[BusinessRow]:
    """Its businesses whose names hold every word of `search`, in one of BUSINESS_SORTS."""
    rows = summary.rows
    if words := search.split():
        found = Business.objects.filter(domain=summary.analysis.domain_id)
        for word in words:
            found = found.filter(name__regex=pattern(word))
        ids = set(found.values_list("pk", flat=True))
        rows = [row for row in rows if row.business.pk in ids]
    value = _BUSINESS_ORDERS[sort.removeprefix("-")]
    known = [row for row in rows if value(row) is not None]
    known.sort(key=value, reverse=sort.startswith("-"))
    return known + [row for row in rows if value(row) is None]


def summary(
    domain: Domain, business_id: int | None = None, chosen: Filters = filters.NONE
) -> Summary:
    return summary_of(current_analysis(domain), business_id, chosen)


def summary_of(
    analysis: Analysis, business_id: int | None = None, chosen: Filters = filters.NONE
) -> Summary:
    """A business's summary, or else the domain's."""
    if business_id is None:
        return Summary(Selection(Source(analysis), chosen))
    business = get_object_or_404(Business, domain=analysis.domain_id, pk=business_id)
    get_object_or_404(analysis.summaries, business=business)
    own = replace(chosen, businesses=(business.pk,))
    return Summary(Selection(Source(analysis), own), business)


def share(summary: Summary, key_point_id: int) -> Share:
    """One key point of the analysed set, which is at zero for a business that lacks it."""
    topic = summary.selection.source.topic([key_point_id])
    return Share(topic.wordings[0], next(it for it in summary.figures if it.topic is topic))


def matched_reviews(summary: Summary, wording: Wording) -> Quotes:
    return quotes.making(summary.selection, [wording.pk])


def unmatched_sentences(summary: Summary, polarity: str = "") -> Quotes:
    return quotes.unmatched_sentences(summary.selection, polarity)


def unmatched_reviews(summary: Summary) -> Quotes:
    """The reviews that count in the base and make no key point."""
    it = summary.selection
    return quotes.whole(it, it.counted & ~it.ledger.matched, matched=False)


def _business_rows(it: Selection) -> list[BusinessRow]:
    """By name, those that have a review which passes the filters."""
    stars = it.ledger.reviews["stars"]
    rated = it.counted & ~np.isnan(stars)
    masks = it.counted, it.counted & it.ledger.matched, *map(it.of_kind, (Kind.BARE, Kind.FOREIGN))
    counts = np.array([it.per_business(mask) for mask in masks], np.int64)
    totals, ratings = it.per_business(rated, stars).tolist(), it.per_business(rated).tolist()
    present = np.flatnonzero(counts.any(axis=0))
    numbers = dict(zip(present.tolist(), counts[:, present].T.tolist(), strict=True))
    return [
        BusinessRow._make((place, *numbers[pk], totals[pk] / ratings[pk] if ratings[pk] else None))
        for pk, place in it.source.places.items()
        if pk in numbers
    ]
