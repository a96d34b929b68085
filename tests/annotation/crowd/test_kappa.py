from random import Random
from statistics import fmean, stdev

import pytest
from sklearn.metrics import cohen_kappa_score

from annotation.crowd.kappa import Agreement, cohen_kappa, task_average
from annotation.crowd.simulation import Scenario


def alike(people, items):
    return [(item, person, item % 2) for person in range(people) for item in range(items)]


@pytest.mark.parametrize("seed", range(30))
def test_pairwise_kappa_agrees_with_scikit_learn_on_the_shared_items(seed):
    random = Random(seed)
    options = "abcde"[: random.randint(2, 5)]
    truth = random.choices(options, range(1, len(options) + 1), k=120)
    a, b = (
        {
            item: truth[item] if random.random() < care else random.choice(options[:top])
            for item in random.sample(range(120), 90)
        }
        for care, top in ((random.random(), 5), (random.random(), 2))
    )
    shared = [[given[item] for item in sorted(a.keys() & b.keys())] for given in (a, b)]
    rows = [(item, who, x) for who, given in enumerate((a, b)) for item, x in given.items()]
    expected = pytest.approx(cohen_kappa_score(*shared))
    assert Agreement.of(rows).pairs[0][1] == expected
    assert cohen_kappa(*shared) == expected


@pytest.mark.parametrize(("people", "items", "kappa"), [(6, 50, 1), (5, 50, None), (6, 49, None)])
def test_kappa_needs_five_partners_who_share_fifty_items(people, items, kappa):
    assert Agreement.of(alike(people, items)).kappa(0) == kappa


def test_a_pair_whose_kappa_is_zero_over_zero_are_not_partners():
    constant = [(item, person, 0) for person in "ab" for item in range(50)]
    assert Agreement.of(alike(5, 50) + constant).pairs["a"] == dict.fromkeys(range(5), 0)


def test_the_task_average_leaves_out_undefined_values():
    assert (task_average([0.2, None, 0.4]), task_average([None])) == (pytest.approx(0.3), None)


def test_the_standard_error_is_the_spread_over_repeated_campaigns():
    scenario = Scenario(annotators=8, judgments=8, items=100, accuracy=(0.8, 0.8))
    estimates = [Agreement.of(scenario.rows(seed)).estimate(0) for seed in range(100)]
    spread = stdev(estimate.kappa for estimate in estimates)
    assert fmean(estimate.error for estimate in estimates) == pytest.approx(spread, rel=0.2)
