from mining.kpa.salience import Tally, matches_per_review, review_coverage


def test_a_review_counts_once_for_each_key_point():
    tally = Tally()
    assert tally.add(5, [7, 7, 8]) == 2
    assert tally.add(None, []) == 0
    assert (tally.reviews, tally.matched_reviews, tally.mean_stars) == (2, 1, 5)
    assert tally.key_points == {7: 1, 8: 1}


def test_coverage_weighs_a_small_business_like_a_large_one():
    small, large = Tally(), Tally()
    small.add(None, [1, 2])
    for _ in range(99):
        large.add(None, [])
    assert review_coverage([small, large]) == 0.5
    assert matches_per_review([small, large]) == 1
