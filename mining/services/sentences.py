"""A domain's reviews as sentences with vectors. Only what is new is split or encoded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from django.db import transaction
from django.db.models import Count

from mining.kpa import sentences as splitter
from mining.kpa.matching import Indices
from mining.kpa.sampling import ReviewFacts
from mining.models import Domain, Review, Sentence
from mining.progress import Progress
from mining.services.bulk import batched, insert_rows
from mining.services.vectors import Digests, VectorCache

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


def split_reviews(domain: Domain, progress: Progress) -> list[ReviewFacts]:
    """The domain's reviews, after splitting those that have no sentences yet."""
    live = Review.objects.live().filter(business__domain=domain).order_by("pk")
    unsplit = list(live.filter(sentences=None).values_list("pk", flat=True))
    for number, ids in enumerate(batched(unsplit, REVIEWS_PER_BATCH)):
        progress("Splitting reviews into sentences", number * REVIEWS_PER_BATCH, len(unsplit))
        rows = [
            (
                pk,
                start,
                end,
                splitter.count_tokens(text[start:end]),
                splitter.digest(text[start:end]),
            )
            for pk, text in Review.objects.filter(pk__in=ids)
            .order_by("pk")
            .values_list("pk", "text")
            for start, end in splitter.split(text)
        ]
        # A review with only some of its sentences would be taken for a split one.
        with transaction.atomic():
            insert_rows(Sentence, ("review", "start", "end", "tokens", "digest"), rows)
    facts = live.values_list("pk", "key", "business", "business__key", "stars")
    return [ReviewFacts(*row) for row in facts.annotate(count=Count("sentences"))]


def encode(reviews: Sequence[ReviewFacts], cache: VectorCache, progress: Progress) -> None:
    """Put all of these reviews' sentences in the cache."""
    waiting: list[ReviewFacts] = []
    for part in batched(reviews, REVIEWS_PER_BATCH):
        progress("Looking for new sentences")
        stored = Sentence.objects.filter(review__in=[review.id for review in part])
        rows = np.array(stored.values_list("review", "digest"), np.int64).reshape(-1, 2)
        incomplete = set(rows[cache.missing(rows[:, 1]), 0].tolist())
        waiting += [review for review in part if review.id in incomplete]
    for batch in batches(waiting, "Reading sentences", progress):
        cache.add(batch.texts, batch.digests)


def batches(
    reviews: Sequence[ReviewFacts], stage: str, progress: Progress
) -> Iterator[SentenceBatch]:
    done, total = 0, sum(review.sentences for review in reviews)
    for part in batched(sorted(reviews), REVIEWS_PER_BATCH):
        progress(stage, done, total)
        ids = [review.id for review in part]
        text_of = dict(Review.objects.filter(pk__in=ids).values_list("pk", "text"))
        stored = Sentence.objects.filter(review__in=ids).order_by("review_id", "start")
        rows = list(stored.values_list("review", "start", "end", "pk", "tokens", "digest"))
        owners, _, _, own_ids, tokens, digests = np.array(rows, np.int64).reshape(-1, 6).T
        texts = [text_of[review][start:end] for review, start, end, *_ in rows]
        businesses = np.array([review.business_id for review in part])[np.searchsorted(ids, owners)]
        yield SentenceBatch(part, own_ids, owners, businesses, tokens, digests, texts)
        done += len(rows)
