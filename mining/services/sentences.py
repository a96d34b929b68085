"""A domain's reviews as sentences with vectors. Only what is new is split or encoded."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import Count, OuterRef, Subquery

from mining.kpa.language import is_foreign
from mining.kpa.matching import Indices
from mining.kpa.sampling import ReviewFacts
from mining.kpa.sentences import count_tokens, digest, split
from mining.kpa.verdicts import is_bare
from mining.models import AnalysedReview, Domain, Review, Sentence
from mining.progress import Progress
from mining.services import twins
from mining.services.bulk import STATEMENT_VALUES, batched, insert_rows
from mining.services.vectors import Batch, Digests, VectorCache

Kind = AnalysedReview.Kind

# Sets the size of a vector shard, and how soon a cancelled job stops.
REVIEWS_PER_BATCH = 400


@dataclass(frozen=True)
class SentenceBatch:
    """The sentences of some reviews, in reading order."""

    reviews: list[ReviewFacts]
    ids: Indices
    review_ids: Indices
    business_ids: Indices
    tokens: Indices
    digests: Digests
    texts: list[str]


class Intake(NamedTuple):
    """Some reviews, ready to be analysed."""

    english: list[ReviewFacts]
    bare: set[int]
    """The ids of the bare verdicts among those."""
    foreign: list[ReviewFacts]


def countable(domain: Domain) -> list[int]:
    """The ids of the reviews that an analysis of the domain would now see, in order."""
    live = Review.objects.live().filter(business__domain=domain).values_list("pk", flat=True)
    return sorted(set(live) - twins.of(domain))


def split_reviews(domain: Domain, progress: Progress) -> list[ReviewFacts]:
    """The domain's English reviews, after splitting those that have no sentences yet."""
    return take_in(countable(domain), progress).english


def take_in(ids: Sequence[int], progress: Progress, cache: VectorCache | None = None) -> Intake:
    """Sort and split those that are new. With a cache, all their sentences end up in it."""
    seen = _facts(ids)
    unseen = [review for review, kind in seen if kind is None]
    if cache:
        cache.add_all(_split(unseen, "Reading sentences", progress))
        encode([it for it, kind in seen if it.sentences and kind != Kind.FOREIGN], cache, progress)
    else:
        deque(_split(unseen, "Splitting reviews into sentences", progress), maxlen=0)
    fresh = {row[0].id: row for row in _facts([review.id for review in unseen])}
    seen = [fresh.get(row[0].id, row) for row in seen]
    return Intake(
        [review for review, kind in seen if kind != Kind.FOREIGN],
        {review.id for review, kind in seen if kind == Kind.BARE},
        [review for review, kind in seen if kind == Kind.FOREIGN],
    )


def encode(reviews: Sequence[ReviewFacts], cache: VectorCache, progress: Progress) -> None:
    """Put all of these reviews' sentences in the cache."""
    waiting: list[ReviewFacts] = []
    for part in batched(reviews, STATEMENT_VALUES):
        progress("Looking for new sentences")
        stored = Sentence.objects.filter(review__in=[review.id for review in part])
        rows = np.fromiter(stored.values_list("review", "digest"), (np.int64, 2))
        incomplete = set(rows[cache.missing(rows[:, 1]), 0].tolist())
        waiting += [review for review in part if review.id in incomplete]
    cache.add_all((it.texts, it.digests) for it in batches(waiting, "Reading sentences", progress))


def batches(
    reviews: Sequence[ReviewFacts], stage: str, progress: Progress
) -> Iterator[SentenceBatch]:
    done, total = 0, sum(review.sentences for review in reviews)
    for part in batched(sorted(reviews), REVIEWS_PER_BATCH):
        progress(stage, done, total)
        ids = [review.id for review in part]
        text_of = _texts(part)
        stored = Sentence.objects.filter(review__in=ids).order_by("review_id", "start")
        rows = list(stored.values_list("review", "start", "end", "pk", "tokens", "digest"))
        owners, _, _, own_ids, tokens, digests = np.fromiter(rows, (np.int64, 6)).T
        texts = [text_of[review][start:end] for review, start, end, _, _, _ in rows]
        businesses = np.array([review.business_id for review in part])[np.searchsorted(ids, owners)]
        yield SentenceBatch(part, own_ids, owners, businesses, tokens, digests, texts)
        done += len(rows)


def _facts(ids: Sequence[int]) -> list[tuple[ReviewFacts, int | None]]:
    """Each review with its kind, if that is known."""
    own = Sentence.objects.filter(review=OuterRef("pk")).values("review")
    count = Subquery(own.annotate(count=Count("pk")).values("count"))
    return [
        (ReviewFacts._make((*facts, sentences or 0)), kind)
        for part in batched(ids, STATEMENT_VALUES)
        for *facts, sentences, kind in Review.objects.filter(pk__in=part)
        .order_by("pk")
        .values_list("pk", "key", "business", "business__key", "stars", count, "kind")
    ]


def _split(reviews: Sequence[ReviewFacts], stage: str, progress: Progress) -> Iterator[Batch]:
    """Store each review's kind and sentences, and yield the sentences that are new."""
    for number, part in enumerate(batched(reviews, REVIEWS_PER_BATCH)):
        progress(stage, number * REVIEWS_PER_BATCH, len(reviews))
        text_of = _texts(part)
        of_kind = defaultdict(list)
        rows, texts = [], []
        for review in part:
            text = text_of[review.id]
            kind = _kind(text)
            of_kind[kind].append(review.id)
            for start, end in () if review.sentences or kind == Kind.FOREIGN else split(text):
                texts.append(text[start:end])
                rows.append((review.id, start, end, count_tokens(texts[-1]), digest(texts[-1])))
        # A review with a kind and only some of its sentences would be taken for a split one.
        with transaction.atomic():
            insert_rows(Sentence, ("review", "start", "end", "tokens", "digest"), rows)
            for kind, ids in of_kind.items():
                Review.objects.filter(pk__in=ids).update(kind=kind)
        yield texts, np.array([row[-1] for row in rows], np.int64)


def _kind(text: str) -> Kind:
    if is_bare(text):
        return Kind.BARE
    return Kind.FOREIGN if is_foreign(text) else Kind.ORDINARY


def _texts(reviews: Sequence[ReviewFacts]) -> dict[int, str]:
    return dict(Review.objects.filter(pk__in=[it.id for it in reviews]).values_list("pk", "text"))
