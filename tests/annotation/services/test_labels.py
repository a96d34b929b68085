import pytest

from annotation.services import campaigns, labels
from mining.errors import InputError
from mining.models import Wording
from tests.annotation.judged import FAULTY, NO, YES, judge, labels_of, own_items, running, spammed

pytestmark = pytest.mark.django_db


def test_the_papers_rule_waits_for_all_judgments_and_closing_labels_the_rest_by_majority():
    campaign = running(count=4)
    for number in range(8):
        judge(
            campaign,
            number,
            [YES if number else NO, YES if number > 1 else NO, YES][: 2 + (number < 3)],
        )
    full = [("correct", "paper", 8), ("incorrect", "paper", 8)]
    assert labels_of(campaign) == full
    campaigns.move(campaign, "close")
    assert labels_of(campaign) == [*full, ("correct", "majority", 3)]


def test_one_person_alone_makes_labels_and_a_tie_goes_to_adjudication(analyst):
    campaign = running(count=2, preset="team")
    judge(campaign, "a", [YES, NO])
    assert labels_of(campaign) == [("correct", "majority", 1), ("incorrect", "majority", 1)]
    judge(campaign, "b", [NO])
    assert labels_of(campaign)[0] == ("undecided", "majority", 2)
    tied = labels.items_of(campaign, "undecided").get()
    labels.adjudicate(tied, "correct", analyst)
    assert labels_of(campaign)[0] == ("correct", "adjudicated", 2)
    labels.adjudicate(tied, "undecided", analyst)
    assert labels_of(campaign)[0] == ("undecided", "majority", 2)
    with pytest.raises(InputError, match="correct, incorrect"):
        labels.adjudicate(tied, "good", analyst)


def test_dawid_skene_can_take_over_from_the_papers_rule():
    campaign, _ = spammed()
    assert {rule for _, rule, _ in labels_of(campaign)} == {"paper"}
    campaigns.update(campaign, aggregation="dawid-skene")
    assert labels_of(campaign) == [("good", "dawid-skene", 10), ("bad", "dawid-skene", 10)] * 50


def test_consistency_items_take_sixteen_judgments_but_are_labelled_on_eight():
    campaign = running(consistency_items=2)
    assert labels.consistency(campaign) is None
    for number in range(17):
        judge(campaign, number, [YES, NO, YES])
    assert [item.kept for item in own_items(campaign)] == [16, 16, 8]
    assert {count for *_, count in labels_of(campaign)} == {8}
    assert labels.consistency(campaign) == (2, 1, 1)


def test_faulty_votes_are_counted_against_the_wording(hotels):
    campaign, wording = running(), Wording.objects.first()
    campaign.items.update(wording=wording)
    judge(campaign, "a", [FAULTY, FAULTY, YES])
    counts = {"key_point": "Friendly staff", "faulty": 2, "votes": 3}
    assert list(labels.faulty_wordings(hotels)) == [{"wording": wording.pk, **counts}]
    assert list(labels.faulty_key_points(campaign)) == [counts]
