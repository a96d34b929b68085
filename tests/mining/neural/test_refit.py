import numpy as np
import pytest

from mining.neural.refit import fit_quality, quality


def world(seed):
    random = np.random.default_rng(seed)
    shipped = {"weight": random.normal(0, 0.5, (6, 32)), "bias": np.array([3.0, 0, 0, 0, 0, 0])}
    return random, shipped, random.normal(size=(1500, 32))


@pytest.mark.parametrize("seed", range(5))
def test_a_few_labels_that_agree_with_the_shipped_head_leave_it_much_as_it_was(seed):
    random, shipped, vectors = world(seed)
    before = quality(shipped, vectors)
    head = fit_quality(shipped, vectors[:40], random.random(40) < before[:40])
    assert np.corrcoef(before, quality(head, vectors))[0, 1] > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_many_labels_overrule_it(seed):
    _, shipped, vectors = world(seed)
    good = vectors[:, 0] > 0.3
    head = fit_quality(shipped, vectors[:600], good[:600])
    assert ((quality(head, vectors[600:]) > 0.5) == good[600:]).mean() > 0.9
