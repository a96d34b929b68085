from itertools import product

import pytest

from annotation.crowd.exclusion import one_pass, safe
from annotation.crowd.kappa import Agreement
from annotation.crowd.simulation import SCENARIOS, Scenario


def crowd(**scenario):
    return {"q": Agreement.of(Scenario(**{"items": 300, "judgments": 12} | scenario).rows(0))}


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_clicker_is_caught_and_at_most_one_honest_annotator_in_twenty_is_excluded(name):
    scenario = SCENARIOS[name]
    questions = {"q": Agreement.of(scenario.rows(seed=500))}
    for minimum, closed in product((0.05, 0.3), (False, True)):
        verdict = safe(questions, {"q": minimum}, scenario.judgments, closed=closed)
        clickers = {a for a in verdict.estimates if a < scenario.clickers}
        honest = verdict.estimates.keys() - clickers
        assert clickers <= verdict.excluded.keys() | verdict.flagged.keys()
        assert len(honest & verdict.excluded.keys()) <= 0.05 * len(honest) > 0


def test_clickers_drag_honest_people_down_in_one_pass_but_not_in_the_safe_procedure():
    questions = crowd(annotators=12, clickers=4, accuracy=(0.82, 0.82))
    assert len(one_pass(questions, {"q": 0.3}).excluded) > 8
    assert safe(questions, {"q": 0.3}, 8).excluded.keys() == {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("clickers", "needed", "why"), [(5, 3, "5 of the 12"), (3, 10, "Only 9 annotators")]
)
def test_the_analyst_is_asked_if_too_many_would_go_or_too_few_remain(clickers, needed, why):
    verdict = safe(crowd(annotators=12, clickers=clickers), {"q": 0.3}, needed)
    assert why in verdict.halted
    assert (verdict.excluded, verdict.flagged.keys()) == ({}, set(range(clickers)))


def test_someone_whom_an_analyst_spared_stays():
    verdict = safe(crowd(annotators=12, clickers=2), {"q": 0.3}, 8, spared={0})
    assert (verdict.excluded, verdict.flagged) == ({1: "q"}, {})


def test_an_undefined_kappa_excludes_nobody():
    questions = crowd(annotators=5, judgments=5, clickers=1)
    assert safe(questions, {"q": 0.3}, 1).excluded == one_pass(questions, {"q": 0.3}).excluded == {}


def test_at_close_kappa_itself_decides_about_clickers_whose_bound_was_too_wide():
    questions = crowd(annotators=12, clickers=3, items=100)
    assert len(safe(questions, {"q": 0.1}, 8).excluded) < 3
    assert safe(questions, {"q": 0.1}, 8, closed=True).excluded.keys() == {0, 1, 2}


def test_someone_nearer_to_chance_than_to_the_others_is_flagged_though_above_the_minimum():
    rows = [(i, a, (i % 2) ^ (a == 0 and i % 5 < 2)) for i in range(1000) for a in range(8)]
    verdict = safe({"q": Agreement.of(rows)}, {"q": 0.05}, 3, closed=True)
    assert (verdict.excluded, verdict.flagged) == ({}, {0: "q"})
