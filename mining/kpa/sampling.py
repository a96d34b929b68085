"""Which reviews a polarity's key points are mined from (paper sections 3, 5 and 6)."""

from collections import Counter
from collections.abc import Sequence
from heapq import nsmallest
from typing import NamedTuple

from mining.kpa import polarity as polarities
from mining.kpa.polarity import Polarity
from mining.kpa.presets import Preset
from mining.kpa.splits import position


class ReviewFacts(NamedTuple):
    id: int
    key: str
    business_id: int
    business: str
    stars: float | None
    sentences: int


def eligible(reviews: Sequence[ReviewFacts], preset: Preset) -> list[ReviewFacts]:
    """The reviews that pass the preset's filters on length and business."""
    longest = preset.max_review_sentences
    short = [review for review in reviews if longest is None or review.sentences <= longest]
    businesses = {
        business
        for business, count in Counter(review.business for review in short).items()
        if count >= preset.min_business_reviews and position(business) < preset.business_share
    }
    return [review for review in short if review.business in businesses]


def sample(reviews: Sequence[ReviewFacts], polarity: Polarity, preset: Preset) -> list[ReviewFacts]:
    """Reviews of this polarity or without stars, and neutral ones if those are few.

    They are drawn by hash, so neither the order of a file nor a few new reviews reshuffle them.
    """
    own = [r for r in reviews if r.stars is None or polarities.of_stars(r.stars) == polarity]
    if len(own) < preset.few_reviews:
        own += [r for r in reviews if r.stars and polarities.of_stars(r.stars) == Polarity.NEUTRAL]
    return nsmallest(
        preset.reviews_per_polarity,
        own,
        key=lambda review: position(f"{preset.seed} {review.business} {review.key}"),
    )
