"""What a domain's reviews give to train on (paper sections 4 and 5)."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import nsmallest
from typing import NamedTuple, TypeVar

from mining.kpa import polarity
from mining.kpa.polarity import SHORT_SENTENCES, SHORT_TOKENS, Polarity
from mining.kpa.presets import PAPER
from mining.kpa.sampling import ReviewFacts
from mining.kpa.splits import position
from mining.kpa.wording import normalised
from mining.models import Domain
from mining.progress import Progress
from mining.services import mine, sentences

Row = TypeVar("Row")

SENTENCE_CHARACTERS = range(20, 151)
ADAPTATION_SENTENCES = 1_500_000
HELD_OUT_SHARE = 0.1


class ShortReview(NamedTuple):
    text: str
    polarity: Polarity
    sentences: list[str]


def reviews_of(domain: Domain, paper_split: bool, progress: Progress) -> list[ReviewFacts]:
    reviews = sentences.split_reviews(domain, progress)
    return mine.eligible(reviews, PAPER) if paper_split else reviews


def adaptation_sentences(reviews: Sequence[ReviewFacts], progress: Progress) -> Iterator[str]:
    for batch in sentences.batches(reviews, "Collecting sentences", progress):
        yield from (text for text in batch.texts if len(text) in SENTENCE_CHARACTERS)


def short_reviews(reviews: Sequence[ReviewFacts], progress: Progress) -> list[ShortReview]:
    short = [it for it in reviews if it.stars is not None and it.sentences <= SHORT_SENTENCES]
    found = []
    for batch in sentences.batches(short, "Collecting short reviews", progress):
        for review in batch.reviews:
            (rows,) = (batch.review_ids == review.id).nonzero()
            if 0 < batch.tokens[rows].sum() <= SHORT_TOKENS:
                own = [batch.texts[row] for row in rows]
                found.append(ShortReview(" ".join(own), polarity.of_stars(review.stars or 0), own))
    return found


def held_out(text: str, share: float = HELD_OUT_SHARE) -> bool:
    """By the words alone, so that a repeated text is never on both sides."""
    return position(f"held out {normalised(text)}") < share


def drawn(rows: Iterable[Row], limit: int | None, text: Callable[[Row], str] = str) -> list[Row]:
    """At most `limit` of them, in an order that does not depend on the given one."""

    def place(row: Row) -> float:
        return position(text(row))

    return sorted(rows, key=place) if limit is None else nsmallest(limit, rows, key=place)
