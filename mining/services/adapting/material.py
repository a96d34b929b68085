"""The sentences and key points that a domain's matcher is adapted on."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from mining.kpa.folds import Mask
from mining.kpa.matching import Encoded, Indices
from mining.kpa.polarity import OPINIONS
from mining.kpa.sampling import ReviewFacts
from mining.kpa.splits import position
from mining.kpa.wording import heading, normalised
from mining.models import Domain
from mining.neural.adapting import Side
from mining.neural.bundle import Models
from mining.neural.training.distilling import possible_key_points
from mining.progress import Progress
from mining.services import key_points, sentences
from mining.services.vectors import VectorCache

HELD_OUT = 0.25
# A bootstrap over fewer held-out businesses than this would understate its interval.
MIN_HELD_BUSINESSES = 10
OTHER_KEY_POINTS = 100
_SENTENCES_FOR_OTHERS = 1500


class Material(NamedTuple):
    sides: list[Side]
    by_business: bool


def gather(
    domain: Domain,
    models: Models,
    size: int,
    avoided: Collection[str],
    seed: int,
    progress: Progress,
) -> Material:
    """About `size` distinct sentences in random order, without the normalised texts `avoided`."""
    assert domain.analysis  # noqa: S101
    reviews = _sampled(sentences.split_reviews(domain, progress), size, seed)
    held_reviews, by_business = held_out(reviews)
    cache, random = VectorCache(models), np.random.default_rng(seed)
    sentences.encode(reviews, cache, progress)
    found: dict[int, tuple[str, int, bool]] = {}
    for batch in sentences.batches(reviews, "Choosing sentences", progress):
        groups = batch.business_ids if by_business else batch.review_ids
        columns = (column.tolist() for column in (batch.digests, batch.review_ids, groups))
        for text, digest, review, group in zip(batch.texts, *columns, strict=True):
            if normalised(text) not in avoided:
                found.setdefault(digest, (text, group, review in held_reviews))
    digests: Indices = random.permutation(np.array(sorted(found), np.int64))
    rows = [found[digest] for digest in digests.tolist()]
    pool = cache.get([row[0] for row in rows], digests)
    groups = np.array([row[1] for row in rows], np.int64)
    held: Mask = np.array([row[2] for row in rows], bool)

    phrasings = key_points.phrasings(key_points.points(domain.analysis.key_point_set))
    polarities, sides = models.polarity(pool), []
    for polarity in OPINIONS:
        progress(f"Finding other {polarity.word} key points")
        places = np.flatnonzero(polarities == polarity)
        own = [it.text for it in phrasings if it.polarity == polarity.word]
        others = _others(pool.take(places[~held[places]][:_SENTENCES_FOR_OTHERS]), own, models)
        points = models.encode(own + others)
        sides.append(Side(pool.take(places), groups[places], held[places], points, len(own)))
    return Material(sides, by_business)


def held_out(reviews: Sequence[ReviewFacts]) -> tuple[set[int], bool]:
    """The ids of the reviews to measure on, and whether they are whole businesses. By hash."""
    held = [it for it in reviews if position(f"adapt {it.business}") < HELD_OUT]
    several = len({it.business_id for it in held}) >= MIN_HELD_BUSINESSES
    by_business = several and HELD_OUT / 2 <= len(held) / len(reviews) <= HELD_OUT * 2
    if not by_business:
        held = [it for it in reviews if position(f"adapt {it.business} {it.key}") < HELD_OUT]
    return {it.id for it in held}, by_business


def _sampled(reviews: Sequence[ReviewFacts], size: int, seed: int) -> list[ReviewFacts]:
    drawn = sorted(reviews, key=lambda it: position(f"{seed} {it.business} {it.key}"))
    return drawn[: np.searchsorted(np.cumsum([it.sentences for it in drawn]), size) + 1]


def _others(training: Encoded, own: list[str], models: Models) -> list[str]:
    """What an edit or a re-mine might bring in."""
    texts = dict.fromkeys(map(heading, possible_key_points(training, models).texts))
    return [text for text in texts if text not in own][:OTHER_KEY_POINTS]
