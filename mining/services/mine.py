"""Collective key point mining over a domain's reviews (paper section 6)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from mining.errors import InputError
from mining.kpa import candidates, sampling, selection, wording
from mining.kpa.candidates import Candidates, Pool
from mining.kpa.matching import Encoded, Indices
from mining.kpa.polarity import NEGATIVE_BELOW_STARS, OPINIONS, POSITIVE_ABOVE_STARS, Polarity
from mining.kpa.presets import Preset
from mining.kpa.sampling import ReviewFacts
from mining.kpa.sentences import count_tokens
from mining.neural.bundle import Models
from mining.progress import Progress
from mining.services import sentences
from mining.services.vectors import VectorCache

# Below this many reviews of a polarity, readers are told that its key points rest on little.
FEW_REVIEWS = 20

# Clauses are not in the vector cache, so their encoding is bounded.
MAX_CLAUSES = 3000

_STARS = {
    Polarity.POSITIVE: f"above {POSITIVE_ABOVE_STARS:g} stars",
    Polarity.NEGATIVE: f"below {NEGATIVE_BELOW_STARS:g} stars",
}
_GIVE_THEM = "Import more reviews, or give key points of your own in a CSV file."


@dataclass
class Mined:
    key_points: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def eligible(reviews: Sequence[ReviewFacts], preset: Preset) -> list[ReviewFacts]:
    if found := sampling.eligible(reviews, preset):
        return found
    raise InputError(
        f"No review passes this preset's filters. It mines from {preset.business_share:.0%} of the "
        f"businesses that have {preset.min_business_reviews} or more reviews of up to "
        f"{preset.max_review_sentences} sentences. "
        "Use the default preset, or import more businesses."
    )


def mine(
    reviews: Sequence[ReviewFacts],
    models: Models,
    cache: VectorCache,
    preset: Preset,
    progress: Progress,
) -> Mined:
    """Key points of both polarities from eligible, encoded reviews, and what is missing."""
    mined = Mined()
    for polarity in OPINIONS:
        word = polarity.word
        sample = sampling.sample(reviews, polarity, preset)
        if not sample:
            mined.notes.append(
                f"There are no {word} key points: they are mined from reviews {_STARS[polarity]}, "
                f"and there are none. {_GIVE_THEM}"
            )
            continue
        pool = candidates.voters(_pool(sample, polarity, models, cache, progress), preset)
        progress(f"Choosing {word} key points")
        chosen = _candidates(pool, polarity, models, preset)
        found = selection.select(pool, chosen, models.matcher, preset)
        mined.key_points += [(wording.heading(text), word) for text in found]
        basis = "1 review" if len(sample) == 1 else f"{len(sample):,} reviews"
        if not found:
            mined.notes.append(
                f"There are no {word} key points: in the {basis} that they could come from, no "
                f"short {word} sentence makes one clear point often enough. {_GIVE_THEM}"
            )
        elif len(sample) < FEW_REVIEWS:
            mined.notes.append(
                f"The {word} key points come from only {basis}, so some may be missing."
            )
    return mined


def _pool(
    sample: Sequence[ReviewFacts],
    polarity: Polarity,
    models: Models,
    cache: VectorCache,
    progress: Progress,
) -> Pool:
    parts = []
    for batch in sentences.batches(sample, f"Finding {polarity.word} sentences", progress):
        encoded = cache.get(batch.texts, batch.digests)
        facts = batch.tokens, batch.review_ids, batch.business_ids
        parts.append(_of_polarity(encoded, facts, polarity, models))
    return Pool.joined(parts)


def _candidates(pool: Pool, polarity: Polarity, models: Models, preset: Preset) -> Candidates:
    limits = models.thresholds.argument_quality, models.thresholds.key_point_quality
    chosen = candidates.choose(pool, preset, *limits)
    if len(chosen.sentences) >= preset.few_candidates:
        return chosen
    clauses = [
        (clause, (tokens, pool.reviews[row], pool.businesses[row]))
        for row, sentence in enumerate(pool.sentences.texts)
        for clause in candidates.clauses(sentence)
        if preset.min_sentence_tokens
        <= (tokens := count_tokens(clause))
        <= preset.max_candidate_tokens
    ][:MAX_CLAUSES]
    facts = np.array([facts for _, facts in clauses], np.int64).reshape(-1, 3).T
    more = _of_polarity(models.encode([clause for clause, _ in clauses]), facts, polarity, models)
    return candidates.choose(Pool.joined([pool, more]), preset, *limits)


def _of_polarity(
    encoded: Encoded, facts: Iterable[Indices], polarity: Polarity, models: Models
) -> Pool:
    """`facts` are the tokens, review and business of each text."""
    rows = np.flatnonzero(models.polarity(encoded) == polarity)
    kept = encoded.take(rows)
    tokens, reviews, businesses = (column[rows] for column in facts)
    qualities = models.argument_quality(kept), models.key_point_quality(kept)
    return Pool(kept, tokens, reviews, businesses, *qualities)
