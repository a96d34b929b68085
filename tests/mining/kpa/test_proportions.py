import numpy as np
import pytest
from scipy.stats import hypergeom

from mining.kpa import proportions


def test_p_values_are_twice_the_smaller_exact_tail():
    random = np.random.default_rng(0)
    n, m = (10 ** random.uniform(0, 5.5, (2, 150))).astype(int)
    share = random.random(150) ** 3
    a, c = random.binomial(n, share), random.binomial(m, share * random.uniform(0.9, 1, 150))
    tails = hypergeom.cdf(a, n + m, a + c, n), hypergeom.sf(a - 1, n + m, a + c, n)
    expected = np.minimum(2 * np.minimum(*tails), 1)
    assert proportions.p_values(a, n, c, m) == pytest.approx(expected, rel=1e-6)


def test_an_empty_base_is_no_test_and_has_the_widest_interval():
    assert np.isnan(proportions.p_values(0, 0, 3, 10))
    assert proportions.interval(0, 0) == (0, 1)


def test_holm_adjusts_for_the_tests_that_were_made():
    adjusted = proportions.holm(np.array([0.04, np.nan, 0.01, 0.03]))
    assert adjusted == pytest.approx([0.06, np.nan, 0.03, 0.06], nan_ok=True)


@pytest.mark.parametrize("reviews", [5, 60, 2000])
def test_identical_businesses_seldom_look_distinctive_in_any_of_sixty_key_points(reviews):
    random, shares = np.random.default_rng(reviews), np.geomspace(0.001, 0.4, 60)
    own, rest = (random.binomial(base, shares, (400, 60)) for base in (reviews, 5000))
    p = proportions.p_values(own, reviews, rest, 5000)
    assert np.mean([(proportions.holm(it) <= 0.05).any() for it in p]) <= 0.05
