from collections import defaultdict

import numpy as np
import pytest

from mining.kpa import evaluation, salience
from mining.kpa.evaluation import Coverage, Share


def random_matches(seed, reviews=30, sentences=80):
    rng = np.random.default_rng(seed)
    return (
        rng.choice(4, reviews, p=[0.6, 0.2, 0.1, 0.1]),
        rng.integers(reviews, size=sentences),
        rng.integers(-1, 4, sentences),
        rng.random(sentences).round(1),
    )


@pytest.mark.parametrize("seed", range(10))
def test_coverage_is_what_the_summaries_count_at_every_threshold(seed):
    businesses, reviews, points, scores = matches = random_matches(seed)
    for threshold in (0, 0.3, 0.8, 1, 2):
        counts = defaultdict(list)
        for review, business in enumerate(businesses):
            made = points[(reviews == review) & (scores >= threshold) & (points >= 0)]
            counts[business].append(len(set(made)))
        tallies = [salience.Tally(len(it), np.count_nonzero(it), sum(it)) for it in counts.values()]
        counted = (f(tallies) for f in (salience.review_coverage, salience.matches_per_review))
        assert Coverage(*matches).at(threshold) == pytest.approx((threshold, *counted))


@pytest.mark.parametrize("seed", range(10))
def test_the_threshold_for_a_coverage_is_the_highest_that_reaches_it(seed):
    coverage = Coverage(*random_matches(seed))
    found = coverage.threshold_for(0.5)
    assert coverage.at(found + 0.01).review_coverage < 0.5 <= coverage.at(found)[1] + 1e-9
    assert coverage.threshold_for(1.01) is None


def test_a_curve_has_only_points_that_enough_pairs_reach():
    scores = np.arange(100) / 100
    steps = Coverage(np.zeros(100), np.arange(100), np.zeros(100, int), scores).steps(0.2)
    points = evaluation.curve(steps, scores, scores >= 0.6)
    assert points[0].precision[:3] == (points[0].precision.total,) * 2 + (1,)
    assert points[0].precision.total >= evaluation.MIN_PAIRS
    assert points[-1].reach == pytest.approx((0.2, 0.8, 0.8))
    assert points[-1].precision.value == 0.5


def test_the_interval_holds_the_true_precision_about_95_times_in_100():
    shares = [Share.of(int(n), 150) for n in np.random.default_rng(0).binomial(150, 0.85, 1000)]
    assert 930 <= sum(share.low <= 0.85 <= share.high for share in shares) <= 970


def test_one_broad_key_point_cannot_carry_the_precision_per_key_point():
    correct = np.array([True] * 9 + [False])
    assert evaluation.precision_per_key_point(["broad"] * 9 + ["odd"], correct) == 0.5
