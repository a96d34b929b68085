import numpy as np

from annotation.crowd.picking import least_sure


def test_picks_are_doubtful_and_one_topic_cannot_take_them_all():
    rng = np.random.default_rng(0)
    topics = np.r_[np.zeros(50, int), np.arange(150) % 3 + 1]
    vectors = np.eye(4)[topics] + rng.normal(0, 0.01, (200, 4))
    picked = least_sure(np.arange(200), vectors, 20)
    assert np.bincount(topics[picked]).tolist() == [5, 5, 5, 5]
    assert len(set(picked)) == 20
    assert picked.max() < 80


def test_a_small_or_uniform_pool_gives_what_it_has():
    assert least_sure(np.array([0.3, 0.1]), np.ones((2, 4)), 5).tolist() == [1, 0]
    assert least_sure(np.arange(99), np.ones((99, 4)), 20).tolist() == list(range(20))
