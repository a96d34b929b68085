from collections import Counter
from itertools import islice
from random import Random

import pytest

from annotation.crowd.draws import draws, paper_test_reviews
from mining.kpa.presets import PRESETS
from mining.kpa.sampling import ReviewFacts, eligible


def review(pk, business, sentences=1):
    return ReviewFacts(pk, str(pk), 0, business, 5, sentences)


def test_a_small_business_is_drawn_as_often_as_a_large_one():
    reviews = [
        review(0, "small", 2),
        review(1, "empty", 0),
        *(review(n, "big") for n in range(2, 99)),
    ]
    drawn = Counter(islice(draws(reviews, Random(0)), 4000))
    assert [drawn[0, 0], drawn[0, 1]] == pytest.approx([1000, 1000], rel=0.1)


def test_the_papers_forty_test_businesses_are_none_that_it_mines_from():
    reviews = [review(n, f"business {n % 200}") for n in range(20_000)]
    tested = {r.business for r in paper_test_reviews(reviews)}
    assert len(tested) == 40
    assert not tested & {r.business for r in eligible(reviews, PRESETS["paper"])}
