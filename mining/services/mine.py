"""Collective key point mining over a domain's reviews (paper section 6)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mining.errors import InputError
from mining.kpa import candidates, sampling, selection, wording
from mining.kpa.candidates import Candidates, Pool
from mining.kpa.matching import Encoded, Indices
from mining.kpa.polarity import NEGATIVE_BELOW_STARS, OPINIONS, POSITIVE_ABOVE_STARS, Polarity
from mining.kpa.presets import VANILLA, Preset
from mining.kpa.sampling import ReviewFacts
from mining.kpa.sentences import count_tokens, digest
from mining.neural.bundle import Models
from mining.progress import Progress
from mining.services import sentences
from mining.services.vectors import VectorCache
from mining.words import counted

# Below this many reviews of a polarity, readers are told that its key points rest on little.
FEW_REVIEWS = 20

# Clauses are encoded for mining alone, so their number is bounded.
MAX_CLAUSES = 6000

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
        found = _select(pool, polarity, models, cache, preset, progress)
        mined.key_points += [(wording.heading(text), word) for text in found]
        basis = counted(len(sample), "review")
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


def vanilla(
    reviews: Sequence[ReviewFacts], models: Models, cache: VectorCache, progress: Progress
) -> list[str]:
    """The paper's baseline: the top 60 key points of one business's encoded reviews.

    They have no polarity, so any sentence may match any. Give it models that were not adapted.
    """
    if not reviews:
        return []
    pool = candidates.voters(_pool(reviews, None, models, cache, progress), VANILLA)
    found = _select(pool, None, models, cache, VANILLA, progress)
    return [wording.heading(text) for text in found]


def _select(
    pool: Pool,
    polarity: Polarity | None,
    models: Models,
    cache: VectorCache,
    preset: Preset,
    progress: Progress,
) -> list[str]:
    with models.reporting(progress):
        chosen = _candidates(pool, polarity, models, cache, preset)
        return selection.select(pool, chosen, models.mining_matcher, preset, models.matcher)


def _pool(
    sample: Sequence[ReviewFacts],
    polarity: Polarity | None,
    models: Models,
    cache: VectorCache,
    progress: Progress,
) -> Pool:
    parts = []
    stage = "Finding sentences" if polarity is None else f"Finding {polarity.word} sentences"
    for batch in sentences.batches(sample, stage, progress):
        encoded = cache.get(batch.texts, batch.digests)
        facts = batch.tokens, batch.review_ids, batch.business_ids
        parts.append(_of_polarity(encoded, facts, polarity, models))
    return Pool.joined(parts)


def _candidates(
    pool: Pool, polarity: Polarity | None, models: Models, cache: VectorCache, preset: Preset
) -> Candidates:
    chosen = _choose(pool, models, preset)
    if len(chosen.sentences) >= preset.scarce_candidates:
        return chosen
    clauses = [
        (clause, (tokens, pool.reviews[row], pool.businesses[row]))
        for row, sentence in enumerate(pool.sentences.texts)
        for clause in candidates.clauses(sentence)
        if preset.min_sentence_tokens
        <= (tokens := count_tokens(clause))
        <= preset.max_candidate_tokens
        and candidates.stands_alone(clause)
    ][:MAX_CLAUSES]
    facts = np.array([facts for _, facts in clauses], np.int64).reshape(-1, 3).T
    texts = [clause for clause, _ in clauses]
    digests = np.array([digest(text) for text in texts], np.int64)
    cache.add(texts, digests)
    more = _of_polarity(cache.get(texts, digests), facts, polarity, models)
    return _choose(Pool.joined([pool, more]), models, preset)


def _choose(pool: Pool, models: Models, preset: Preset) -> Candidates:
    limits = models.thresholds
    if not preset.key_point_filter:
        return candidates.choose(pool, preset, limits.argument_quality, 0)
    quality = models.candidate_quality(pool.sentences, pool.tokens, preset.longest_candidate)
    judged = replace(pool, key_point_quality=quality)
    return candidates.choose(judged, preset, limits.argument_quality, limits.key_point_quality)


def _of_polarity(
    encoded: Encoded, facts: Iterable[Indices], polarity: Polarity | None, models: Models
) -> Pool:
    """`facts` are the tokens, review and business of each text."""
    rows = np.arange(len(encoded))
    if polarity is not None:
        rows = rows[models.polarity(encoded) == polarity]
    kept = encoded.take(rows)
    tokens, reviews, businesses = (column[rows] for column in facts)
    # It stands in for key point quality until `_choose` asks for that, of fewer sentences.
    quality = models.argument_quality(kept)
    return Pool(kept, tokens, reviews, businesses, quality, quality)
