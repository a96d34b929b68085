"""The reviews of an analysis that some filters choose, and the key points to count in them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.http import Http404, QueryDict
from django.utils.dateformat import format as format_date

from mining.errors import InputError
from mining.kpa.ledger import Column, Ledger, Mask
from mining.models import AnalysedReview, Analysis, Business, Domain, Opposites, Wording
from mining.services import filters, ledgers
from mining.services.filters import Filters

Kind = AnalysedReview.Kind


class Place(NamedTuple):
    """A business, as plain values: a page may need thousands."""

    pk: int
    key: str
    name: str
    region: str


@dataclass(frozen=True)
class Topic:
    """A key point, or a group of them such as a theme. It counts each review once."""

    text: str
    wordings: tuple[Wording, ...]
    theme: bool = False

    @cached_property
    def ids(self) -> list[int]:
        """Of its wordings, by which the ledger knows it."""
        return [it.pk for it in self.wordings]

    @cached_property
    def key(self) -> str:
        """Its value in `?key_point=`."""
        return ",".join(map(str, sorted(it.key_point_id for it in self.wordings)))

    @cached_property
    def query(self) -> str:
        return f"key_point={self.key}"

    @property
    def quoted(self) -> str:
        """For use inside a sentence. A group without a name is a list of quotations already."""
        return f"“{self.text}”" if self.theme or len(self.wordings) == 1 else self.text

    @cached_property
    def polarity(self) -> str:
        found = {it.polarity for it in self.wordings}
        return found.pop() if len(found) == 1 else "mixed"


class Source:
    """An analysis as one request sees it. Each part is fetched at most once."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis

    @cached_property
    def ledger(self) -> Ledger:
        return ledgers.of(self.analysis)

    @cached_property
    def places(self) -> dict[int, Place]:
        """By name. Names and regions are read afresh, so a change shows at once."""
        rows = Business.objects.filter(domain=self.analysis.domain_id, merged_into=None)
        found = map(Place._make, rows.values_list(*Place._fields))
        return {it.pk: it for it in sorted(found, key=lambda it: (it.name.casefold(), it.pk))}

    @cached_property
    def regions(self) -> dict[str, list[int]]:
        members = defaultdict(list)
        for place in self.places.values():
            members[place.region].append(place.pk)
        return {name: members[name] for name in sorted(members, key=str.casefold) if name}

    @cached_property
    def topics(self) -> list[Topic]:
        """The key points in the order of the set, then its themes."""
        single, themes = [], defaultdict(list)
        for entry in self.analysis.key_point_set.entries.select_related("wording"):
            single.append(Topic(entry.wording.text, (entry.wording,)))
            if entry.theme:
                themes[entry.theme, entry.wording.polarity].append(entry.wording)
        return [*single, *(Topic(text, tuple(it), True) for (text, _), it in themes.items())]

    @cached_property
    def key_points(self) -> dict[int, Topic]:
        return {it.wordings[0].key_point_id: it for it in self.topics if not it.theme}

    @cached_property
    def opposites(self) -> list[list[int]] | None:
        """None for an analysis by an earlier release, which knew no kinds of review either."""
        stored = Opposites.objects.filter(analysis=self.analysis)
        return stored.values_list("pairs", flat=True).first()

    def topic(self, key_points: Collection[int]) -> Topic:
        """These key points as one, under their theme's name if they are a theme."""
        if not self.key_points.keys() >= set(key_points):
            raise Http404("That key point is not among those that the reviews are matched to.")
        wordings = tuple(self.key_points[pk].wordings[0] for pk in dict.fromkeys(key_points))
        group = Topic(" or ".join(f"“{it.text}”" for it in wordings), wordings)
        return next((it for it in self.topics if it.key == group.key), group)

    def asked_topic(self, query: QueryDict) -> Topic | None:
        try:
            ids = [int(it) for it in ",".join(query.getlist("key_point")).split(",") if it]
        except ValueError:
            raise InputError("“key_point” takes ids of key points, joined by commas.") from None
        return self.topic(ids) if ids else None

    def name(self, business: int) -> str:
        return self.places[business].name if business in self.places else "An unknown business"

    def pinned(self) -> "Source":
        """With every part fetched, so that nothing which happens later shows in it."""
        for name in ("ledger", "topics", "regions", "opposites"):
            getattr(self, name)
        return self

    def narrowed(self, ledger: Ledger) -> "Source":
        """The same, with a part of its ledger in place of the whole."""
        part = copy(self.pinned())
        part.ledger = ledger
        return part


@dataclass(frozen=True)
class Base:
    """The denominator of some shares, and the reviews that the filters chose beside it."""

    reviews: int
    bare: int
    foreign: int
    filters: Filters


@dataclass(frozen=True)
class Selection:
    source: Source
    filters: Filters

    @property
    def ledger(self) -> Ledger:
        return self.source.ledger

    @cached_property
    def chosen(self) -> Mask:
        """The reviews that pass the filters, of whatever kind."""
        passing = np.ones(len(self.ledger), bool)
        for test in self._tests():
            passing &= test
        return passing

    @cached_property
    def counted(self) -> Mask:
        """Those in the base."""
        kinds = self.ledger.reviews["kind"]
        fits = kinds == Kind.ORDINARY.value
        if not self.filters.without_bare:
            fits |= kinds == Kind.BARE.value
        return np.asarray(self.chosen & fits)

    @cached_property
    def base(self) -> Base:
        masks = self.counted, self.of_kind(Kind.BARE), self.of_kind(Kind.FOREIGN)
        reviews, bare, foreign = (int(np.count_nonzero(it)) for it in masks)
        return Base(reviews, bare, foreign, self.filters)

    def of_kind(self, kind: Kind) -> Mask:
        return np.asarray(self.chosen & (self.ledger.reviews["kind"] == kind.value))

    def under(self, other: Filters) -> "Selection":
        return Selection(self.source, other)

    def comparable(self) -> "Selection":
        """Without bare verdicts, which say nothing and are far more common in some places."""
        return self.under(replace(self.filters, without_bare=True))

    def count(self, topics: Sequence[Topic]) -> list[int]:
        return self.ledger.count([it.ids for it in topics], self.counted)

    def per_business(self, chosen: Mask, weights: Column | None = None) -> Column:
        """How many of these reviews each business has, or their weight, indexed by its id."""
        businesses = self.ledger.reviews["business"]
        size = businesses.max(initial=0) + 1
        return np.bincount(businesses[chosen], None if weights is None else weights[chosen], size)

    @property
    def subject(self) -> str:
        """Whose reviews these are, in words."""
        it = self.filters
        names = [*map(self.source.name, it.businesses)] or list(it.regions)
        if len(names) > 3:
            return f"{len(names)} {'businesses' if it.businesses else 'regions'}"
        return ", ".join(names) or self.source.analysis.domain.name

    @property
    def described(self) -> list[str]:
        """Each filter in words."""
        it, name = self.filters, self.source.name
        lists = {
            "From": [format_date(it.since, "j M Y")] if it.since else [],
            "To": [format_date(it.until, "j M Y")] if it.until else [],
            "Stars": [*map(str, it.stars)],
            "Business": [*map(name, it.businesses)],
            "Region": it.regions,
            "Without": [*map(name, it.not_businesses), *it.not_regions],
        }
        return [
            f"{label}: {', '.join(said)}" for label, said in (*lists.items(), *it.columns) if said
        ]

    def _tests(self) -> Iterator[Mask]:
        it, reviews = self.filters, self.ledger.reviews
        # A review dated "2023" is in a range only if all of 2023 is.
        if it.since:
            yield reviews["first"] >= it.since.toordinal()
        if it.until:
            yield reviews["last"] <= it.until.toordinal()
        if it.stars:
            nearest = np.floor(reviews["stars"] + 0.5)
            yield np.logical_or.reduce([nearest == stars for stars in it.stars])
        if it.businesses:
            yield self._among(it.businesses, ())
        if it.regions:
            yield self._among((), it.regions)
        if it.not_businesses or it.not_regions:
            yield ~self._among(it.not_businesses, it.not_regions)
        for name, values in it.columns:
            # An import that was undone a moment ago may have taken its column along.
            extra = self.ledger.extras.get(name)
            yield extra.among(values) if extra else np.zeros(len(self.ledger), bool)

    def _among(self, businesses: Collection[int], regions: Collection[str]) -> Mask:
        ids = [*businesses, *(pk for it in regions for pk in self.source.regions.get(it, ()))]
        return np.isin(self.ledger.reviews["business"], ids)


def current_analysis(domain: Domain) -> Analysis:
    if domain.analysis is None:
        raise Http404("This domain has not been analysed yet. Start an analysis first.")
    domain.analysis.domain = domain
    return domain.analysis


def select(domain: Domain, query: QueryDict) -> Selection:
    return Selection(Source(current_analysis(domain)), filters.parse(query, domain.kept_columns))
