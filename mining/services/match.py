"""Matching reviews to a set of key points, and storing the counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap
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
from mining.services.sentences import Intake, Kind, SentenceBatch
from mining.services.shards import line
from mining.services.shards.payloads import Payload, Work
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
    with opinions.writing(analysis) as writer:
        made = store(rows_of(analysis, intake, cache, writer, progress))
    recount.shift(analysis, made)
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
    analysis: Analysis,
    intake: Intake,
    cache: VectorCache,
    writer: opinions.Writer,
    progress: Progress,
) -> Iterator[Rows]:
    """Match encoded reviews, and append their opinions to the analysis's folder."""
    wordings = key_points.wordings(analysis.key_point_set)
    phrasings = key_points.phrasings(key_points.points(analysis.key_point_set))

    def rows(batch: SentenceBatch, scored: Payload) -> Rows:
        matches, made = [], defaultdict(set)
        for word in (it.word for it in OPINIONS):
            owners = [wordings[it.place].pk for it in phrasings if it.polarity == word]
            facts = _facts(batch, scored[f"{word}.rows"], scored[f"{word}.qualities"])
            writer.append(word, facts, scored[f"{word}.sides"], scored[f"{word}.hits"])
            columns = facts["review"], facts["business"], facts["sentence"]
            outcomes = scored[f"{word}.chosen"], scored[f"{word}.scores"].astype(float).round(4)
            for review, business, sentence, place, score in zip(
                *(column.tolist() for column in (*columns, *outcomes)), strict=True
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

    def given(batch: SentenceBatch) -> tuple[SentenceBatch, Payload]:
        vectors = cache.get(batch.texts, batch.digests).vectors
        return batch, {"texts": batch.texts, "vectors": vectors, "tokens": batch.tokens}

    report = Repeating(progress)
    batches = sentences.batches(intake.english, "Matching sentences to key points", report)
    params = {"phrasings": [(it.text, it.polarity) for it in phrasings]}
    with cache.models.reporting(report.again):
        yield from starmap(rows, line.through("match", cache.models, params, map(given, batches)))
    foreign = [(analysis.pk, it.business_id, it.id, 0, Kind.FOREIGN.value) for it in intake.foreign]
    yield Rows([], foreign, Counter())


def scoring(models: Models, phrasings: Sequence[tuple[str, str]]) -> Work:
    """All that the models say of a batch's opinions, given each phrasing's text and polarity."""
    matcher = models.matcher
    points = matcher.key_point_side(models.encode([text for text, _ in phrasings]).vectors)

    def work(batch: Payload) -> Payload:
        encoded = Encoded(batch["texts"], batch["vectors"])
        polarities = models.polarity(encoded)
        scored: Payload = {}
        for polarity in OPINIONS:
            word, rows = polarity.word, np.flatnonzero(polarities == polarity)
            own = [place for place, (_, side) in enumerate(phrasings) if side == word]
            taken = encoded.take(rows)
            sides = matcher.sentence_side(taken.vectors)
            texts = taken.texts, [phrasings[place][0] for place in own]
            products = matcher.rescored(*texts, sides @ points[own].T)
            chosen, scores = matching.match(matcher, products)
            short = models.candidate_quality(
                taken, batch["tokens"][rows], Preset().longest_candidate
            )
            scored |= {
                f"{word}.rows": rows,
                f"{word}.qualities": np.stack([models.argument_quality(taken), short]),
                f"{word}.sides": sides,
                f"{word}.hits": _hits(products, matcher),
                f"{word}.chosen": chosen,
                f"{word}.scores": scores,
            }
        return scored

    return work


def _facts(batch: SentenceBatch, rows: Indices, qualities: Scores) -> opinions.Facts:
    whole = batch.ids, batch.review_ids, batch.business_ids, batch.digests, batch.tokens
    return np.rec.fromarrays([*(it[rows] for it in whole), *qualities], dtype=opinions.FACTS)


def _hits(products: Scores, matcher: Matcher) -> opinions.Facts:
    rows, columns = np.nonzero(matcher.calibrated(products) >= matcher.threshold)
    return np.rec.fromarrays((rows, columns, products[rows, columns]), dtype=opinions.HITS)
