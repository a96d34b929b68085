import numpy as np
import pytest

from mining.kpa import metrics


@pytest.mark.parametrize("seed", range(20))
def test_the_threshold_for_a_precision_is_the_lowest_that_reaches_it(seed):
    random = np.random.default_rng(seed)
    scores = np.append(random.random(60).round(1), 2)
    correct = random.random(61) < scores
    reaching = [cut for cut in scores if correct[scores >= cut].mean() >= 0.85]
    assert metrics.threshold_for_precision(scores, correct, 0.85) == min(reaching)


def test_an_unreachable_precision_is_refused():
    with pytest.raises(ValueError, match="No threshold"):
        metrics.threshold_for_precision(np.array([0.9, 0.9]), np.array([True, False]), 0.85)


def test_the_threshold_for_a_recall_ignores_wrong_items():
    scores, correct = np.array([0.9, 0.8, 0.7, 0.6, 0.1]), np.array([1, 0, 1, 1, 1], bool)
    assert metrics.threshold_for_recall(scores, correct, 0.75) == 0.6


def test_the_sentiment_threshold_buys_precision_until_one_recall_runs_out():
    positive = [[0.95, 0]] * 10
    negative = [[0, 0.9]] * 6 + [[0, 0.7]] + [[0, 0.5]] * 3
    neutral = [[0.6, 0], [0, 0.8]]
    truth = np.array([1] * 10 + [-1] * 10 + [0, 0], np.int8)
    assert metrics.sentiment_threshold(np.array(positive + negative + neutral), truth) == 0.601


def test_the_wilson_interval_matches_a_worked_example():
    assert metrics.wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
