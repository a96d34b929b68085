"""The reviews and sentences behind a number."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet

from mining.kpa.ledger import UNMATCHED, Column, Mask
from mining.models import Match, Review, Sentence
from mining.services.bulk import STATEMENT_VALUES, batched
from mining.services.paging import Paged
from mining.services.selections import Selection, Topic

# Many people write "Great location." in just those words, and it always scores best.
_READ_FOR_EACH_EXAMPLE = 8


@dataclass(frozen=True)
class Quote:
    """A review with the sentences that it is shown for, in reading order."""

    review: Review
    matches: list[Match]


Quotes = Paged[Quote]


def making(selection: Selection, wordings: Collection[int]) -> Quotes:
    """One quote for each review that a share counts, the best match first."""
    rows = selection.ledger.best_first(wordings, selection.counted)
    return _of_reviews(selection, rows, wordings)


def whole(selection: Selection, chosen: Mask, matched: bool = True) -> Quotes:
    """These reviews as they were imported, with their matched opinions or else all of them."""
    wordings = [it.ids[0] for it in selection.source.key_points.values()] if matched else []
    return _of_reviews(selection, np.flatnonzero(chosen), set(wordings))


def unmatched_sentences(selection: Selection, polarity: str = "") -> Quotes:
    """One quote for each sentence with an opinion and no key point, the nearest miss first."""
    matches = selection.ledger.matches
    places = selection.ledger.places([UNMATCHED], selection.counted)
    if polarity:
        places = places[matches["positive"][places] == (polarity == "positive")]

    def load(shown: Column) -> list[Quote]:
        ids = matches["id"][shown].tolist()
        found = _related().select_related("sentence__review__business").in_bulk(ids)
        return [Quote(found[pk].sentence.review, [found[pk]]) for pk in ids if pk in found]

    return Paged(places, load)


def examples(wanted: Sequence[tuple[Selection, Topic]], each: int) -> list[list[str]]:
    """The best few sentences for each share, no two of them the same."""
    candidates = []
    for selection, topic in wanted:
        places = selection.ledger.places(topic.ids, selection.counted)
        candidates.append(selection.ledger.matches["id"][places[: each * _READ_FOR_EACH_EXAMPLE]])
    texts: dict[int, str] = {}
    for part in batched({pk for ids in candidates for pk in ids.tolist()}, STATEMENT_VALUES):
        rows = Match.objects.filter(pk__in=part)
        texts.update(rows.values_list("pk", Sentence.text_in_sql("sentence")))
    return [_different(texts[pk] for pk in ids if pk in texts)[:each] for ids in candidates]


def examples_among(listed: Quotes, each: int) -> list[str]:
    """The same from quotes, which have the best first."""
    best = listed[: each * _READ_FOR_EACH_EXAMPLE]
    return _different(match.sentence.text for quote in best for match in quote.matches)[:each]


def _different(texts: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for text in texts:
        first.setdefault("".join(filter(str.isalnum, text.casefold())), text)
    return list(first.values())


def _of_reviews(selection: Selection, rows: Column, only: Collection[int] = ()) -> Quotes:
    def load(shown: Column) -> list[Quote]:
        ids = selection.ledger.reviews["id"][shown].tolist()
        reviews = Review.objects.select_related("business").in_bulk(ids)
        quotes = {pk: Quote(reviews[pk], []) for pk in ids if pk in reviews}
        # By review alone, since SQLite answers a join by walking all of the analysis's matches.
        nearby = Match.objects.filter(sentence__review__in=ids)
        own = [
            pk
            for pk, analysis, wording in nearby.values_list("pk", "analysis", "wording")
            if analysis == selection.source.analysis.pk and (not only or wording in only)
        ]
        for match in _related().filter(pk__in=own).order_by("sentence__start"):
            quote = quotes[match.sentence.review_id]
            match.sentence.review = quote.review
            quote.matches.append(match)
        return list(quotes.values())

    return Paged(rows, load)


def _related() -> QuerySet[Match]:
    return Match.objects.select_related("sentence", "override", "wording", "model_wording")
