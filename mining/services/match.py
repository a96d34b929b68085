"""Matching every review to a set of key points, and storing the counts."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from mining.kpa import matching, salience
from mining.kpa.matching import Encoded, Indices, Matcher, Scores
from mining.kpa.polarity import OPINIONS
from mining.kpa.presets import Preset
from mining.kpa.salience import Tally
from mining.kpa.sampling import ReviewFacts
from mining.models import AnalysedReview, Analysis, BusinessSummary, Match, Salience, Wording
from mining.neural.bundle import Models
from mining.progress import Progress
from mining.services import key_points, opinions, sentences
from mining.services.bulk import insert_rows
from mining.services.sentences import SentenceBatch
from mining.services.vectors import VectorCache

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
    matcher = models.matcher
    phrasings = key_points.phrasings(key_points.points(analysis.key_point_set))
    points = matcher.key_point_side(models.encode([it.text for it in phrasings]).vectors)
    written: Counter[str] = Counter()
    tallies: dict[int, Tally] = defaultdict(Tally)
    opinions.create(analysis)
    for batch in sentences.batches(reviews, "Matching sentences to key points", progress):
        encoded = cache.get(batch.texts, batch.digests)
        polarities = models.polarity(encoded)
        matches, made = [], defaultdict(list)
        for polarity in OPINIONS:
            rows = np.flatnonzero(polarities == polarity)
            own = [place for place, it in enumerate(phrasings) if it.polarity == polarity.word]
            owners = [wordings[phrasings[place].place].pk for place in own]
            sides = matcher.sentence_side(encoded.vectors[rows])
            facts = _facts(batch, rows, encoded.take(rows), models)
            texts = encoded.take(rows).texts, [phrasings[place].text for place in own]
            products = matcher.rescored(*texts, sides @ points[own].T)
            hits = _hits(products, written[polarity.word], matcher)
            opinions.append(analysis, polarity.word, facts, sides, hits)
            written[polarity.word] += len(rows)
            chosen, scores = matching.match(matcher, products)
            columns = facts["review"], facts["business"], facts["sentence"], chosen
            for review, business, sentence, place, score in zip(
                *(column.tolist() for column in (*columns, scores.astype(float).round(4))),
                strict=True,
            ):
                wording = None if place == matching.NO_MATCH else owners[place]
                matches.append((analysis.pk, business, sentence, polarity.word, wording, score))
                if wording is not None:
                    made[review].append(wording)
        counted = [
            (analysis.pk, r.business_id, r.id, tallies[r.business_id].add(r.stars, made[r.id]))
            for r in batch.reviews
        ]
        insert_rows(Match, _MATCH_FIELDS, matches)
        insert_rows(AnalysedReview, ("analysis", "business", "review", "key_points"), counted)
    _store_counts(analysis, tallies, wordings)
    analysis.reviews = len(reviews)
    analysis.sentences = sum(review.sentences for review in reviews)
    analysis.coverage = salience.review_coverage(tallies.values())
    analysis.matches_per_review = salience.matches_per_review(tallies.values())


def _facts(batch: SentenceBatch, rows: Indices, encoded: Encoded, models: Models) -> opinions.Facts:
    whole = batch.ids, batch.review_ids, batch.business_ids, batch.digests, batch.tokens
    columns = [column[rows] for column in whole]
    as_candidates = models.candidate_quality(encoded, columns[-1], Preset().longest_candidate)
    qualities = models.argument_quality(encoded), as_candidates
    return np.rec.fromarrays([*columns, *qualities], dtype=opinions.FACTS)


def _hits(products: Scores, first_row: int, matcher: Matcher) -> opinions.Facts:
    rows, columns = np.nonzero(matcher.calibrated(products) >= matcher.threshold)
    hits = first_row + rows, columns, products[rows, columns]
    return np.rec.fromarrays(hits, dtype=opinions.HITS)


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
