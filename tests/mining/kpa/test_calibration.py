import numpy as np
import pytest

from mining.kpa.calibration import (
    MIN_SUPPORT,
    QUALITY_RECALL,
    at_threshold,
    for_precision,
    for_quality,
)


def sample(seed):
    random = np.random.default_rng(seed)
    scores = random.random(400).round(3)
    return scores, random.random(400) < scores, random.integers(1, 3, 400)


@pytest.mark.parametrize("seed", range(5))
def test_the_threshold_is_the_lowest_that_gives_the_precision(seed):
    columns = sample(seed)
    cut = for_precision(*columns, 0.8)
    assert cut.low < 0.8 <= cut.precision < cut.high
    lower = columns[0][columns[0] < cut.threshold]
    assert max(at_threshold(*columns, it).precision for it in lower) <= 0.8


def test_no_threshold_is_lower_than_what_was_sampled():
    assert for_precision(*sample(0), 0.5, lowest=0.6).threshold == 0.6


def test_a_few_lucky_pairs_promise_no_precision():
    scores = np.linspace(1, 0, 100)
    assert for_precision(scores, np.arange(100) < MIN_SUPPORT - 5, np.ones(100, int), 0.9) is None


def test_a_pair_that_was_drawn_often_weighs_more_but_narrows_no_interval():
    scores, correct, _ = sample(0)
    once, thrice = (at_threshold(scores, correct, np.full(400, n), 0.5) for n in (1, 3))
    assert once == thrice
    assert at_threshold(scores, correct, 1 + 2 * correct, 0.5).precision > once.precision


@pytest.mark.parametrize("seed", range(5))
def test_the_quality_threshold_keeps_most_good_sentences(seed):
    assert QUALITY_RECALL <= for_quality(*sample(seed)).recall < 0.85


def test_it_keeps_them_all_where_that_costs_no_precision():
    scores = np.array([0.99, 0.98, 0.97, 0.8, 0.2, 0.1])
    cut = for_quality(scores, scores > 0.5, np.ones(6, int))
    assert (cut.threshold, cut.precision, cut.recall) == (0.5, 1, 1)
