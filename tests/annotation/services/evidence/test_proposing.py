import pytest

from annotation.models import Verdict
from annotation.services.evidence import differences, effect, proposals
from mining.models import Wording
from tests.annotation.judged import FAULTY, YES, judge, running
from tests.matched import (
    BREAKFAST,
    DIRTY,
    FRIENDLY,
    LOCATION,
    NOISY,
    REVIEWS,
    new_point,
    published,
    run,
)


def test_only_paraphrases_of_one_polarity_are_proposed_for_merging(matched):
    points, twin = published(matched), new_point(matched, "The staff are friendly.")
    found = proposals(matched, [*points.values(), twin, new_point(matched, NOISY, "positive")])
    assert [{it.keep, it.merge} for it in found.duplicates] == [{points[FRIENDLY].id, twin.id}]


def test_a_key_point_that_fails_the_classifier_comes_with_a_reason(matched):
    poor = new_point(matched, "We came on a Tuesday.")
    (fault,) = proposals(matched, [published(matched)[FRIENDLY], poor]).faults
    assert (fault.id, fault.source) == (poor.id, "classifier")
    assert fault.reason in Verdict.Reason.values


def test_a_key_point_that_annotators_called_faulty_is_proposed_until_reworded(matched):
    staff = published(matched)[FRIENDLY]
    campaign = running()
    campaign.items.update(key_point=FRIENDLY, wording=Wording.objects.get(text=FRIENDLY))
    assert proposals(matched, [staff]).faults == []
    judge(campaign, "simulated", [FAULTY, FAULTY, YES])
    (fault,) = proposals(matched, [staff]).faults
    assert (fault.id, fault.source) == (staff.id, "annotators")
    assert proposals(matched, [staff._replace(text="The staff are friendly.")]).faults == []


def test_other_wordings_come_from_the_key_points_own_sentences(matched):
    staff = published(matched)[FRIENDLY]._replace(text="the STAFF were friendly!!")
    found = proposals(matched, [staff])
    written = " ".join(text for reviews in REVIEWS.values() for _, text in reviews)
    assert found.wordings[staff.id]
    assert all("friendly" in text and text in written for text in found.wordings[staff.id])
    assert found.better == [staff.id]


def test_additions_are_ranked_by_the_coverage_that_they_really_add(matched):
    points = [published(matched)[text] for text in (FRIENDLY, LOCATION, NOISY)]
    found = proposals(matched, points).additions
    assert [it.polarity for it in found] == ["positive", "negative"]
    assert "breakfast" in found[0].text
    added = effect(matched, points, [*points, new_point(matched, found[0].text)])
    assert found[0].coverage_gain == pytest.approx(added.coverage_after - added.coverage_before)


def test_nothing_like_a_dropped_key_point_is_proposed(matched):
    dropped = [new_point(matched, "Breakfast was delicious.")]
    assert proposals(matched, list(published(matched).values()), dropped).additions == []


def test_of_newly_mined_key_points_only_the_new_ask_for_a_decision(matched):
    points = published(matched)
    curated = [points[FRIENDLY], points[LOCATION]._replace(text="Easy to reach by tram.")]
    mined = [
        new_point(matched, "The staff are very friendly."),
        new_point(matched, "The location is really great."),
        new_point(matched, "The room was very noisy.", "negative"),
        points[DIRTY],
        new_point(matched, BREAKFAST),
    ]
    found = differences(matched, mined, curated, [points[it] for it in (LOCATION, NOISY, DIRTY)])
    assert [(it.status, it.like_text) for it in found] == [
        ("present", FRIENDLY),
        ("present", "Easy to reach by tram."),
        ("dropped", NOISY),
        ("dropped", DIRTY),
        ("new", ""),
    ]
    assert {it.status for it in differences(matched, mined, [], [])} == {"new"}


def test_a_domain_without_complaints_gets_proposals_too(matched):
    matched.businesses.get(name="Harbour Inn").reviews.filter(stars__lt=3).update(live=False)
    matched.businesses.get(name="Alpine Lodge").reviews.filter(stars__lt=4).update(live=False)
    found = proposals(run(matched), list(published(matched).values()))
    assert [it.polarity for it in found.additions] == ["positive"]
