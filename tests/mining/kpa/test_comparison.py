import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from mining.kpa.comparison import average_precision, curve, paired_bootstrap


def sample(seed, size=200):
    random = np.random.default_rng(seed)
    return random, random.random(size) < 0.3, np.ones(size, int), np.arange(size)


@pytest.mark.parametrize("seed", range(5))
def test_average_precision_agrees_with_scikit_learn_given_ties_and_weights(seed):
    random, correct, _, _ = sample(seed)
    scores, weights = (correct + random.normal(size=200)).round(1), random.integers(1, 4, 200)
    expected = average_precision_score(correct, scores, sample_weight=weights)
    assert average_precision(scores, correct, weights) == pytest.approx(expected)


def test_a_curve_has_the_precision_at_each_recall():
    correct, scores = np.array([True, False, True, False]), np.array([0.9, 0.8, 0.7, 0.1])
    assert curve(scores, correct, np.ones(4, int)) == [(0.5, 1), (1, 0.6667)]


def test_a_clear_gap_is_found_in_either_direction():
    random, correct, ones, groups = sample(0)
    sharp, blunt = (correct + random.normal(0, spread, 200) for spread in (0.4, 2))
    assert paired_bootstrap(sharp, blunt, correct, ones, groups, 0).verdict == "better"
    assert paired_bootstrap(blunt, sharp, correct, ones, groups, 0).verdict == "worse"
    assert paired_bootstrap(sharp, sharp, correct, ones, groups, 0) == (0, 0, 0)


def test_equally_good_models_are_seldom_told_apart():
    def verdict(seed):
        random, correct, ones, groups = sample(seed, 120)
        first, second = correct + random.normal(size=(2, 120))
        return paired_bootstrap(first, second, correct, ones, groups, seed).verdict

    assert sum(verdict(seed) != "unclear" for seed in range(20)) <= 3


def test_copies_of_a_sentence_add_no_certainty():
    random, correct, ones, groups = sample(1, 60)
    columns = *(correct + random.normal(size=(2, 60))), correct, ones, groups
    copied = (np.repeat(column, 5) for column in columns)
    assert paired_bootstrap(*copied, 0) == paired_bootstrap(*columns, 0)
