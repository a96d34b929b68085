import numpy as np

from mining.kpa.matching import NO_MATCH, match
from mining.neural.heads import TwoTowerMatcher

MATCHER = TwoTowerMatcher({}, threshold=0.5)
PRODUCTS = np.array([[3, 1], [0, 0], [-2, -1], [30, 40]], np.float32)


def test_a_sentence_goes_to_its_best_key_point_if_that_reaches_the_threshold():
    chosen, scores = match(MATCHER, PRODUCTS)
    assert chosen.tolist() == [0, 0, NO_MATCH, 1]
    assert scores.astype(float).round(2).tolist() == [0.95, 0.5, 0.27, 1]


def test_without_key_points_nothing_matches():
    chosen, scores = match(MATCHER, PRODUCTS[:, :0])
    assert (set(chosen), set(scores)) == ({NO_MATCH}, {0})
