"""Statements outside the set: one that an analyst types, and a business's own key points."""

from dataclasses import replace

import numpy as np

from annotation.services.evidence import likeness
from annotation.services.evidence.answers import Mentions
from annotation.services.evidence.corpus import Corpus
from mining.formats.key_points import MAX_CHARACTERS
from mining.kpa import candidates, matching, selection, wording
from mining.kpa.matching import DUPLICATE_SHARE, Encoded, Indices, Scores
from mining.kpa.polarity import OPINIONS
from mining.kpa.presets import PRESETS
from mining.models import Analysis
from mining.neural import heads
from mining.services import key_points
from mining.services.key_points import Point
from mining.services.vectors import VectorCache

LOCAL_PER_POLARITY = 5
LEAST_REVIEWS = 2
# Of a business's unmatched sentences, at most this many are mined. All are counted.
MINED_SENTENCES = 6000


def asked(corpus: Corpus, statement: Point) -> Mentions:
    """Every sentence that reaches the threshold, whichever key point it counts for in summaries."""
    sentiment = corpus.models.sentiment(corpus.texts.encode([statement.text]))[0]
    polarity = statement.polarity or OPINIONS[sentiment.argmax()].word
    (hits,) = corpus.hits([(statement.text, polarity)])
    return _mentions(corpus, statement.text, polarity, *hits)


def local(corpus: Corpus, analysis: Analysis, business: int) -> list[Mentions]:
    """Mined from the business's sentences that make no key point, the most often made first."""
    misses = analysis.matches.filter(business=business, wording=None)
    unmatched = np.sort(corpus.rows_of(misses.values_list("sentence", flat=True)))
    cache, published = VectorCache(corpus.models), key_points.points(analysis.key_point_set)
    found: list[Mentions] = []
    for polarity, span in corpus.spans.items():
        rows = unmatched[(unmatched >= span.start) & (unmatched < span.stop)]
        text_of = corpus.sentences(rows.tolist())
        texts = [text_of[row] for row in rows.tolist()]
        mined = _mined(corpus, cache, rows, texts) if len(rows) else []
        alike = likeness.similarity(corpus, [Point(0, it, polarity) for it in mined], published)
        limit = DUPLICATE_SHARE * corpus.threshold
        new = [it for it, scores in zip(mined, alike, strict=True) if (scores < limit).all()]
        if new := new[:LOCAL_PER_POLARITY]:
            products = corpus.matcher.rescored(texts, new, corpus.products(new, polarity, rows).T)
            places, _ = matching.match(corpus.matcher, products)
            for place, text in enumerate(new):
                own = places == place
                found.append(_mentions(corpus, text, polarity, rows[own], products[own, place]))
    found = [it for it in found if len(set(it.reviews)) >= LEAST_REVIEWS]
    return sorted(found, key=lambda it: -len(set(it.reviews)))


def _mined(corpus: Corpus, cache: VectorCache, rows: Indices, texts: list[str]) -> list[str]:
    models, preset = corpus.models, replace(PRESETS["default"], kept=2 * LOCAL_PER_POLARITY)
    sample = corpus.facts["digest"][rows].argsort(kind="stable")[:MINED_SENTENCES]
    facts, texts = corpus.facts[rows[sample]], [texts[place] for place in sample]
    cache.add(texts, facts["digest"])
    encoded = cache.get(texts, facts["digest"])
    columns = [facts[name] for name in ("tokens", "review", "business", "argument_quality")]
    columns.append(_quality(corpus, encoded))
    pool = candidates.voters(candidates.Pool(encoded, *columns), preset)
    limits = models.thresholds.argument_quality, models.thresholds.key_point_quality
    chosen = candidates.choose(pool, preset, *limits)
    found = map(wording.heading, selection.select(pool, chosen, models.vector_matcher, preset))
    return [text for text in found if len(text) <= MAX_CHARACTERS]


def _quality(corpus: Corpus, encoded: Encoded) -> Scores:
    """To be specific to one business is no fault here."""
    fine = [heads.VERDICTS.index(name) for name in ("good", "too_specific")]
    return np.asarray(corpus.models.verdicts(encoded)[:, fine].sum(axis=1))


def _mentions(
    corpus: Corpus, text: str, polarity: str, rows: Indices, products: Scores
) -> Mentions:
    order = (-products).argsort(kind="stable")
    facts = corpus.facts[rows[order]]
    scores = corpus.matcher.calibrated(products[order]).astype(float).round(4)
    return Mentions(
        text, polarity, facts["sentence"].tolist(), facts["review"].tolist(), scores.tolist()
    )
