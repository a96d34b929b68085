"""The sentences that could be key points, each tried once on a sample of the others.

The sample only chooses what is worth trying. Every figure that is shown comes from a full trial.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from annotation.services.evidence.corpus import Corpus
from mining.formats.key_points import MAX_CHARACTERS
from mining.kpa import candidates, wording
from mining.kpa.matching import Indices, Scores
from mining.kpa.presets import PRESETS
from mining.services.key_points import Point

CANDIDATES = 600
SAMPLE = 12_000


@dataclass(frozen=True)
class Shortlist:
    points: list[Point]
    """With ids below NO_MATCH, which no key point has."""
    merit: Scores
    sample: Indices
    hits: NDArray[np.bool_]
    """Each candidate (rows) against the sample."""


def merit(corpus: Corpus, texts: list[str]) -> Scores:
    """How well each text would do as a heading."""
    tidy = np.array([wording.tidiness(text) for text in texts], np.float32)
    return corpus.models.key_point_quality(corpus.texts.encode(texts)) * tidy


@lru_cache(maxsize=4)
def of(corpus: Corpus, polarity: str) -> Shortlist:
    span, random = corpus.spans[polarity], np.random.default_rng(0)
    sample = span.start + np.sort(random.permutation(len(span))[:SAMPLE])
    texts = _candidates(corpus, polarity)
    points = [Point(-2 - place, text, polarity) for place, text in enumerate(texts)]
    hits = corpus.reach(corpus.products(texts, polarity, sample))
    return Shortlist(points, merit(corpus, texts), sample, hits)


def _candidates(corpus: Corpus, polarity: str) -> list[str]:
    """Chosen by mining's rules, from the texts that are most often written and then the best."""
    preset, limits, span = PRESETS["default"], corpus.models.thresholds, corpus.spans[polarity]
    facts = corpus.facts[span.start : span.stop]
    rows = np.flatnonzero(
        (facts["tokens"] <= preset.max_candidate_tokens_if_few)
        & (facts["key_point_quality"] >= limits.key_point_quality)
        & (facts["argument_quality"] >= limits.argument_quality)
    )
    _, firsts, repeats = np.unique(facts["digest"][rows], return_index=True, return_counts=True)
    rows = rows[firsts]
    long = facts["tokens"][rows] > preset.max_candidate_tokens
    rows = rows[np.lexsort((-facts["key_point_quality"][rows], -repeats, long))[:CANDIDATES]]
    stored = corpus.sentences((rows + span.start).tolist())
    texts = [" ".join(stored[row + span.start].split()) for row in rows.tolist()]
    columns = "tokens", "review", "business", "argument_quality", "key_point_quality"
    pool = candidates.Pool(corpus.texts.encode(texts), *(facts[name][rows] for name in columns))
    chosen = candidates.choose(
        candidates.voters(pool, preset), preset, limits.argument_quality, limits.key_point_quality
    )
    return [text for text in chosen.sentences.texts if len(text) <= MAX_CHARACTERS]
