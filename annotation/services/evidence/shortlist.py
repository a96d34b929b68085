"""The sentences that could be key points, each tried once on a sample of the others.

The sample only chooses what is worth trying. Every figure that is shown comes from a full trial.
"""

import threading
from weakref import WeakKeyDictionary

import numpy as np

from annotation.services.evidence.corpus import Corpus
from mining.formats.key_points import MAX_CHARACTERS
from mining.kpa import candidates, wording
from mining.kpa.matching import Scores
from mining.kpa.presets import PRESETS
from mining.services.key_points import Point

CANDIDATES = 600
SAMPLE = 12_000


class Shortlist:
    def __init__(self, corpus: Corpus, polarity: str) -> None:
        span, random = corpus.spans[polarity], np.random.default_rng(0)
        self.sample = span.start + np.sort(random.permutation(len(span))[:SAMPLE])
        self._usual = list(corpus.sentences(self.sample.tolist()).values())
        self._merits: dict[str, float] = {}
        texts = _candidates(corpus, polarity)
        self.points = [Point(-2 - place, text, polarity) for place, text in enumerate(texts)]
        """With ids below NO_MATCH, which no key point has."""
        self.encoded = corpus.texts.encode(texts)
        self.merit = self.merit_of(corpus, texts)
        self.hits = corpus.reach(corpus.products(texts, polarity, self.sample))
        """Each candidate (rows) against the sample."""

    def merit_of(self, corpus: Corpus, texts: list[str]) -> Scores:
        """How well each text would do as a heading, by the measure that mining names them with."""
        if new := [text for text in texts if text not in self._merits]:
            quality = corpus.models.key_point_quality(corpus.texts.encode(new))
            merits = quality * wording.plainness(new, self._usual)
            self._merits.update(zip(new, merits.tolist(), strict=True))
        return np.array([self._merits[text] for text in texts], np.float32)


# Weakly, so that a superseded corpus lets go of its files.
_made: WeakKeyDictionary[Corpus, dict[str, Shortlist]] = WeakKeyDictionary()
# A question waits for the shortlist that the warm-up is making, and does not make it again.
_making = threading.Lock()


def of(corpus: Corpus, polarity: str) -> Shortlist:
    made = _made.setdefault(corpus, {})
    if polarity not in made:
        with _making:
            made[polarity] = made.get(polarity) or Shortlist(corpus, polarity)
    return made[polarity]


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
    texts = [wording.heading(stored[row + span.start]) for row in rows.tolist()]
    columns = "tokens", "review", "business", "argument_quality", "key_point_quality"
    pool = candidates.Pool(corpus.texts.encode(texts), *(facts[name][rows] for name in columns))
    chosen = candidates.choose(
        candidates.voters(pool, preset), preset, limits.argument_quality, limits.key_point_quality
    )
    return [text for text in chosen.sentences.texts if len(text) <= MAX_CHARACTERS]
