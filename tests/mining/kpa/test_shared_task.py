import numpy as np
import pytest

from mining.kpa.shared_task import Pair, mean_average_precision


def test_only_the_better_half_of_each_groups_best_matches_counts():
    rows = [
        *[("a", "pro", True, 0.9), ("a", "pro", False, 0.85), ("b", "pro", None, 0.8)],
        *[("c", "pro", True, 0.7), *((name, "pro", True, 0.1) for name in "def")],
        *[("g", "con", False, 0.99), ("h", "con", True, 0.2)],
    ]
    pairs = [Pair(name, "", "", ("topic", stance), label) for name, stance, label, _ in rows]
    scores = np.array([score for *_, score in rows])
    strict = (1 + 2 / 3) / 2 * (2 / 3)
    assert mean_average_precision(pairs, scores, relaxed=False) == pytest.approx(strict / 2)
    assert mean_average_precision(pairs, scores, relaxed=True) == pytest.approx(1 / 2)
