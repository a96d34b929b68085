import numpy as np

from mining.kpa import ratings


def test_the_interval_covers_the_true_difference_nineteen_times_in_twenty():
    random, covered = np.random.default_rng(0), []
    for _ in range(500):
        low, high = 1 + random.binomial(4, 0.3, 12), 1 + random.binomial(4, 0.8, 200)
        [gap] = ratings.gaps(np.concatenate([low, high]).astype(float), [low.astype(float)])
        covered.append(gap.low <= -2 <= gap.high)
    assert np.mean(covered) >= 0.95


def test_a_few_alike_reviews_give_no_false_certainty_and_fewer_give_nothing():
    stars = np.array([1.0] * 5 + [1, 5, 5, 5] * 20)
    five, four = ratings.gaps(stars, [stars[:5], stars[:4]])
    assert five.difference == -3
    assert five.high - five.low > 3
    assert four is None
