"""The paper's random sample (section 8.1): a business, one of its reviews, one of its sentences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from mining.kpa.sampling import ReviewFacts
from mining.kpa.splits import position, split_of

PAPER_BUSINESSES = 40
PAPER_REVIEWS = range(100, 5001)


def draws(reviews: Sequence[ReviewFacts], random: Random) -> Iterator[tuple[int, int]]:
    """Endless draws, with replacement, of a review's id and a sentence's place in it."""
    businesses = list(by_business([review for review in reviews if review.sentences]).values())
    while businesses:
        review = random.choice(random.choice(businesses))
        yield review.id, random.randrange(review.sentences)


def paper_test_reviews(reviews: Sequence[ReviewFacts]) -> list[ReviewFacts]:
    """Those of 40 businesses with 100 to 5,000 reviews, from the half held out for tests."""
    fit = {
        key: own
        for key, own in by_business(reviews).items()
        if len(own) in PAPER_REVIEWS and split_of(key) != "train"
    }
    return last_businesses([review for own in fit.values() for review in own])


def last_businesses(reviews: Sequence[ReviewFacts]) -> list[ReviewFacts]:
    """Those of the 40 businesses that the hash puts furthest from the training split."""
    own = by_business(reviews)
    return [review for key in sorted(own, key=position)[-PAPER_BUSINESSES:] for review in own[key]]


def by_business(reviews: Sequence[ReviewFacts]) -> dict[str, list[ReviewFacts]]:
    grouped = defaultdict(list)
    for review in reviews:
        grouped[review.business].append(review)
    return grouped
