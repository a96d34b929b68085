import pytest

from annotation.services import campaigns, control, labels
from annotation.services.evaluation import results
from tests.annotation.evaluated import evaluation_of, judge_first
from tests.annotation.judged import BAD, FAULTY, GOOD, NO, YES, judge, own_items


def outcomes(evaluation, rule=None):
    control.review(evaluation.campaign)
    return results.of(evaluation, rule).outcomes


def test_precision_falls_with_the_threshold_and_needs_enough_pairs(hotels):
    evaluation = evaluation_of(hotels)
    assert [(it.curve, it.in_use.precision.value) for it in outcomes(evaluation)] == [
        ([], None)
    ] * 2
    judge_first(evaluation.campaign, 24, 40, range(8))
    base, tuned = outcomes(evaluation)
    assert [point.precision[:3] for point in base.curve] == [(20, 20, 1), (24, 40, 0.6)]
    assert (base.in_use.precision.value, tuned.in_use.precision.value) == (0.8, 1)
    assert [(it.key_point, it.judged, len(it.wrong)) for it in base.wrong_matches] == [
        ("Friendly staff", 30, 6)
    ]
    assert tuned.wrong_matches == []
    assert base.top == [("=Friendly <b>staff</b>", 7)]


def test_one_curve_never_mixes_label_rules(hotels):
    evaluation = evaluation_of(hotels, exclusion="flag")
    campaign = evaluation.campaign
    judge_first(campaign, 40, 40, range(6))
    # The first 25 have all eight judgments, of which six say yes: too few for the paper.
    judge_first(campaign, 0, 25, "ab")
    campaigns.move(campaign, "close")
    labels.adjudicate(own_items(campaign)[0], "correct", None)
    assert {it.label.rule for it in own_items(campaign)} == {"paper", "majority", "adjudicated"}
    assert results.of(evaluation).rules == ["paper", "majority"]
    assert outcomes(evaluation)[0].compared.precision[:2] == (0, 25)
    assert outcomes(evaluation, "majority")[0].compared.precision[:2] == (40, 40)


def test_a_tie_waits_for_a_ruling_and_faulty_votes_are_counted(hotels):
    evaluation = evaluation_of(hotels, 2, preset="team")
    judge(evaluation.campaign, "a", [YES, NO])
    judge(evaluation.campaign, "b", [NO, FAULTY])
    base = outcomes(evaluation)[0]
    assert (base.labelled, base.undecided, base.wrong_matches[0].faulty) == (1, 1, 1)
    labels.adjudicate(own_items(evaluation.campaign)[0], "correct", None)
    assert outcomes(evaluation)[0].in_use.precision.value == 0.5


@pytest.mark.parametrize("mark", [{"random": False}, {"adaptive": True}])
def test_items_that_were_picked_or_stopped_early_never_count(hotels, mark):
    evaluation = evaluation_of(hotels, preset="team")
    judge_first(evaluation.campaign, 40, 40, "a")
    evaluation.campaign.items.update(**mark)
    assert outcomes(evaluation)[0].labelled == 0


def test_nothing_is_claimed_below_the_lowest_score_that_was_sampled(hotels):
    evaluation = evaluation_of(hotels, preset="team")
    judge_first(evaluation.campaign, 40, 40, "a")
    evaluation.configurations.update(min_score=0.75)
    assert [it.in_use.precision.value for it in outcomes(evaluation)] == [None, 1]


def test_the_share_that_meets_the_guidelines_comes_from_the_second_campaign(hotels):
    evaluation = evaluation_of(hotels, preset="team")
    judge(evaluation.quality_campaign, "a", [GOOD, GOOD, BAD, GOOD])
    judge(evaluation.quality_campaign, "b", [GOOD, GOOD, BAD, BAD])
    control.review(evaluation.quality_campaign)
    base = outcomes(evaluation)[0]
    assert (base.guidelines[:2], base.guidelines_undecided) == ((2, 3), 1)
