from mining.kpa.salience import Tally, matches_per_review, review_coverage


def test_coverage_weighs_a_small_business_like_a_large_one():
    small, large = Tally(1, 1, 2), Tally(99, 0, 0)
    assert review_coverage([small, large]) == 0.5
    assert matches_per_review([small, large]) == 1
