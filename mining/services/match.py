"""Matching reviews to a set of key points, and storing the counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from mining.kpa import matching
from mining.kpa.matching import Encoded, Indices, Matcher, Scores
from mining.kpa.polarity import OPINIONS
from mining.kpa.presets import Preset
from mining.models import AnalysedReview, Analysis, Match, Salience
from mining.neural.bundle import Models
from mining.progress import Progress, Repeating
from mining.services import key_points, opinions, recount, sentences
from mining.services.bulk import insert_rows
from mining.services.overlapping import ahead
from mining.services.sentences import Intake, Kind, SentenceBatch
from mining.services.vectors import VectorCache

_MATCH_FIELDS = ("analysis", "business", "sentence", "polarity", "wording", "score")
_REVIEW_FIELDS = ("analysis", "business", "review", "key_points", "kind")


class Rows(NamedTuple):
    """What some reviews add to an analysis."""

    matches: list[tuple[Any, ...]]
    reviews: list[tuple[int, int, int, int, int]]
    made: recount.Counts


def fill(analysis: Analysis, intake: Intake, cache: VectorCache, progress: Progress) -> None:
    """Store a new analysis's rows and figures."""
    wordings = key_points.wordings(analysis.key_point_set)
    Salience.objects.bulk_create(
        Salience(analysis=analysis, wording=it, reviews=0) for it in wordings
    )
    opinions.create(analysis)
    recount.shift(analysis, store(rows_of(analysis, intake, cache, progress)))
    analysis.sentences = sum(review.sentences for review in intake.english)
    recount.bases(analysis)


def store(batches: Iterable[Rows]) -> recount.Counts:
    made: recount.Counts = Counter()
    for rows in batches:
        insert_rows(Match, _MATCH_FIELDS, rows.matches)
        insert_rows(AnalysedReview, _REVIEW_FIELDS, rows.reviews)
        made.update(rows.made)
    return made


def rows_of(
    analysis: Analysis, intake: Intake, cache: VectorCache, progress: Progress
) -> Iterator[Rows]:
    """Match encoded reviews, and append their opinions to the analysis's folder."""
    models, matcher = cache.models, cache.models.matcher
    wordings = key_points.wordings(analysis.key_point_set)
    phrasings = key_points.phrasings(key_points.points(analysis.key_point_set))
    points = matcher.key_point_side(models.encode([it.text for it in phrasings]).vectors)

    def work(batch: SentenceBatch) -> Rows:
        encoded = cache.get(batch.texts, batch.digests)
        polarities = models.polarity(encoded)
        matches, made = [], defaultdict(set)
        for polarity in OPINIONS:
            word, rows = polarity.word, np.flatnonzero(polarities == polarity)
            own = [place for place, it in enumerate(phrasings) if it.polarity == word]
            owners = [wordings[phrasings[place].place].pk for place in own]
            taken = encoded.take(rows)
            sides = matcher.sentence_side(taken.vectors)
            facts = _facts(batch, rows, taken, models)
            texts = taken.texts, [phrasings[place].text for place in own]
            products = matcher.rescored(*texts, sides @ points[own].T)
            opinions.append(analysis, word, facts, sides, _hits(products, matcher))
            chosen, scores = matching.match(matcher, products)
            columns = facts["review"], facts["business"], facts["sentence"], chosen
            for review, business, sentence, place, score in zip(
                *(column.tolist() for column in (*columns, scores.astype(float).round(4))),
                strict=True,
            ):
                wording = None if place == matching.NO_MATCH else owners[place]
                matches.append((analysis.pk, business, sentence, word, wording, score))
                if wording is not None:
                    made[review].add(wording)
        kinds = (Kind.BARE if it.id in intake.bare else Kind.ORDINARY for it in batch.reviews)
        seen = [
            (analysis.pk, it.business_id, it.id, len(made[it.id]), kind.value)
            for it, kind in zip(batch.reviews, kinds, strict=True)
        ]
        counts = Counter((it.business_id, pk) for it in batch.reviews for pk in made[it.id])
        return Rows(matches, seen, counts)

    report = Repeating(progress)
    batches = sentences.batches(intake.english, "Matching sentences to key points", report)
    with models.reporting(report.again):
        yield from ahead(work, batches)
    foreign = [(analysis.pk, it.business_id, it.id, 0, Kind.FOREIGN.value) for it in intake.foreign]
    yield Rows([], foreign, Counter())


def _facts(batch: SentenceBatch, rows: Indices, encoded: Encoded, models: Models) -> opinions.Facts:
    whole = batch.ids, batch.review_ids, batch.business_ids, batch.digests, batch.tokens
    columns = [column[rows] for column in whole]
    as_candidates = models.candidate_quality(encoded, columns[-1], Preset().longest_candidate)
    qualities = models.argument_quality(encoded), as_candidates
    return np.rec.fromarrays([*columns, *qualities], dtype=opinions.FACTS)


def _hits(products: Scores, matcher: Matcher) -> opinions.Facts:
    rows, columns = np.nonzero(matcher.calibrated(products) >= matcher.threshold)
    return np.rec.fromarrays((rows, columns, products[rows, columns]), dtype=opinions.HITS)
