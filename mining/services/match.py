"""Matching every review to a set of key points, and storing the counts."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from mining.kpa import matching, salience
from mining.kpa.polarity import Polarity
from mining.kpa.salience import Tally
from mining.kpa.sampling import ReviewFacts
from mining.models import AnalysedReview, Analysis, BusinessSummary, Match, Salience, Wording
from mining.neural.bundle import Models
from mining.progress import Progress
from mining.services import key_points, sentences
from mining.services.bulk import insert_rows
from mining.services.vectors import VectorCache

_WORDS = {polarity.value: polarity.word for polarity in Polarity}
_MATCH_FIELDS = ("analysis", "business", "sentence", "polarity", "wording", "score")


def fill(
    analysis: Analysis,
    reviews: Sequence[ReviewFacts],
    models: Models,
    cache: VectorCache,
    progress: Progress,
) -> None:
    """Store the analysis's rows, and set its figures without saving it."""
    wordings = key_points.wordings(analysis.key_point_set)
    points = models.encode([wording.text for wording in wordings])
    sides = np.array([Polarity[wording.polarity.upper()] for wording in wordings], np.int8)
    wording_ids = {matching.NO_MATCH: None} | {place: w.pk for place, w in enumerate(wordings)}
    tallies: dict[int, Tally] = defaultdict(Tally)
    for batch in sentences.batches(reviews, "Matching sentences to key points", progress):
        encoded = cache.get(batch.texts, batch.digests)
        polarities = models.polarity(encoded)
        chosen, scores = matching.match(models.matcher, encoded, polarities, points, sides)
        columns = batch.owners, batch.ids, polarities, chosen, scores.astype(float).round(4)
        matches, made = [], defaultdict(list)
        opinions = (column[polarities != Polarity.NEUTRAL].tolist() for column in columns)
        for owner, sentence, polarity, place, score in zip(*opinions, strict=True):
            business, wording = batch.reviews[owner].business_id, wording_ids[place]
            matches.append((analysis.pk, business, sentence, _WORDS[polarity], wording, score))
            if wording is not None:
                made[owner].append(wording)
        counted = [
            (analysis.pk, r.business_id, r.id, tallies[r.business_id].add(r.stars, made[owner]))
            for owner, r in enumerate(batch.reviews)
        ]
        insert_rows(Match, _MATCH_FIELDS, matches)
        insert_rows(AnalysedReview, ("analysis", "business", "review", "key_points"), counted)
    _store_counts(analysis, tallies, wordings)
    analysis.reviews = len(reviews)
    analysis.sentences = sum(review.sentences for review in reviews)
    analysis.coverage = salience.review_coverage(tallies.values())
    analysis.matches_per_review = salience.matches_per_review(tallies.values())


def _store_counts(analysis: Analysis, tallies: dict[int, Tally], wordings: list[Wording]) -> None:
    insert_rows(
        BusinessSummary,
        ("analysis", "business", "reviews", "matched_reviews", "mean_stars"),
        (
            (analysis.pk, pk, t.reviews, t.matched_reviews, t.mean_stars)
            for pk, t in tallies.items()
        ),
    )
    whole = Counter({wording.pk: 0 for wording in wordings})
    for tally in tallies.values():
        whole.update(tally.key_points)
    counts = [(None, whole), *((pk, tally.key_points) for pk, tally in tallies.items())]
    insert_rows(
        Salience,
        ("analysis", "business", "wording", "reviews"),
        ((analysis.pk, business, *count) for business, made in counts for count in made.items()),
    )
