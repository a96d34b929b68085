import numpy as np
import pytest

from mining.kpa.matching import Encoded
from mining.neural import adapting
from mining.neural.heads import TwoTowerMatcher
from tests.checkpoints import BLAME, PRAISE, said


@pytest.fixture(scope="module")
def sides(models):
    def side(words):
        pool = models.encode(said(words))
        rows = np.arange(len(pool))
        return adapting.Side(pool, rows // 2, rows // 2 % 2 == 0, pool.take(rows[::19]), own=3)

    return [side(PRAISE), side(BLAME)]


@pytest.mark.parametrize("most", [20, 100, 10_000])
def test_a_lesson_keeps_its_budget_its_polarities_and_its_held_out_groups(models, sides, most):
    lesson = adapting.lesson(sides, models.vector_matcher, most)
    assert 0 < len(lesson.rows) <= most
    sentences, points = lesson.pairs(np.ones(len(lesson.rows), bool))
    praise = [
        [any(it in text for it in PRAISE) for text in side.texts] for side in (sentences, points)
    ]
    assert praise[0] == praise[1]
    assert set(praise[0]) == {True, False}
    assert set(lesson.groups[lesson.held]).isdisjoint(lesson.groups[~lesson.held])


def test_a_polarity_with_no_key_points_adds_no_pairs(models, sides):
    none = sides[0]._replace(key_points=Encoded([], sides[0].key_points.vectors[:0]), own=0)
    both, one = (
        adapting.lesson(it, models.vector_matcher, 999) for it in ([none, sides[1]], sides[1:])
    )
    assert len(both.rows) == len(one.rows)


@pytest.mark.parametrize("seed", range(5))
def test_levelled_towers_accept_as_many_held_out_sentences_as_before(models, sides, seed):
    current, random = models.vector_matcher, np.random.default_rng(seed)
    bias = current.weights["sentence.output.bias"]
    changed = bias + random.normal(0, 0.02, bias.shape).astype(np.float32)
    changed[-1] += random.uniform(-5, 5)
    weights = adapting.levelled(
        dict(current.weights) | {"sentence.output.bias": changed}, current, sides
    )

    def accepted(towers):
        held = (
            (it.sentences.take(np.flatnonzero(it.held)), it.key_points.take([0, 1, 2]))
            for it in sides
        )
        return sum((towers.best(*it)[1] >= towers.threshold).sum() for it in held)

    assert accepted(TwoTowerMatcher(weights, current.threshold)) == accepted(current)
