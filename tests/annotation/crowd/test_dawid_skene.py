from random import Random

import pytest

from annotation.crowd.dawid_skene import dawid_skene
from annotation.crowd.majority import majority
from annotation.crowd.simulation import SimulatedAnnotator


@pytest.mark.parametrize("seed", range(3))
def test_three_careful_annotators_outweigh_six_clickers(seed):
    random = Random(seed)
    people = [SimulatedAnnotator(0.9)] * 3 + [SimulatedAnnotator(None)] * 6
    truth = random.choices("abc", k=300)
    given = [[person.answer(right, "abc", random) for person in people] for right in truth]
    fitted = dawid_skene((i, who, x) for i, each in enumerate(given) for who, x in enumerate(each))
    hits = sum(max(shares, key=shares.get) == truth[item] for item, shares in fitted.items())
    votes = sum(majority(each).leaders[0] == truth[item] for item, each in enumerate(given))
    assert hits > 280 > votes
    assert sum(fitted[0].values()) == pytest.approx(1)


def test_no_judgments_and_a_single_answer_are_no_trouble():
    assert (dawid_skene([]), dawid_skene([(1, "a", "yes")])) == ({}, {1: {"yes": 1}})
