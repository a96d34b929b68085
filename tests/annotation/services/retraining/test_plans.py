import pytest

from annotation.models import Campaign, Label
from annotation.services import analyst_labels
from annotation.services.retraining import gathering, plans
from mining.errors import InputError
from mining.services.retraining.options import Options
from tests.annotation import judged
from tests.labelled import MATCH, QUALITY, empty_domain, labelled, with_quality_labels

pytestmark = pytest.mark.django_db


def found(domain, part=QUALITY, borrowed=()):
    return {
        it.text: (it.positive, it.draws) for it in gathering.gather(domain, part, borrowed).rows
    }


def test_labels_are_counted_by_source_and_what_is_missing_is_named():
    domain = empty_domain()
    campaign = labelled(domain, {"Clean rooms.": True, "Hm.": False, "Unsure.": True})
    Label.objects.filter(item__campaign=campaign, item__text="Unsure.").update(value="undecided")
    analyst_labels.record_approval(domain, "draft", ["Kind staff."], [("Wow.", "invalid")], None)
    plan = plans.plan(domain, Options())
    assert [tuple(it.values()) for it in plan.sources] == [
        ("Approved in the editor", 1, 0, 0),
        ("Campaign “Invented”", 1, 1, 2),
        ("Dropped in the editor", 0, 1, 0),
    ]
    with pytest.raises(InputError, match="8 more labelled good and 8 more labelled bad"):
        plans.start(plan, None)


def test_an_analyst_overrules_the_crowd_on_quality_and_one_sentence_has_one_label():
    domain = empty_domain()
    labelled(domain, {"Great stay.": True, "Clean rooms.": True})
    analyst_labels.record_approval(
        domain, "draft", ["clean rooms"], [("Great stay!", "invalid")], None
    )
    assert found(domain) == {"Great stay!": (False, 0), "Clean rooms.": (True, 1)}


def test_labels_cross_domains_only_by_choice_and_never_leave_a_sandbox():
    real, other = empty_domain(), empty_domain("Cafes")
    trial, second_trial = (empty_domain(name, sandbox=True) for name in ("Trial", "Second"))
    labelled(other, {"Real.": True})
    labelled(trial, {"Simulated.": True})
    analyst_labels.record_approval(trial, "draft", ["Tried."], [], None)
    Campaign.objects.filter(pk=labelled(real, {"Marked.": True}).pk).update(sandbox=True)
    assert found(real) == {}
    for borrower in (real, second_trial):
        assert list(found(borrower, borrowed=[other, trial])) == ["Real."]
    assert "“Trial” are left out" in plans.plan(real, Options(), [trial]).notes[0]


def test_only_pairs_that_this_domain_drew_at_random_count_as_drawn():
    domain, other = empty_domain(), empty_domain("Cafes")
    twice = [{"key_point_set": 1}, {"key_point_set": 1}, {"key_point_set": 2}]
    labelled(domain, {("Drawn.", "x"): True}, MATCH, draws=twice)
    labelled(domain, {("Picked.", "x"): True}, MATCH, draws=twice, random=False)
    labelled(domain, {("Uploaded.", "x"): True}, MATCH)
    for name in ("KPA", "RKPA-FT"):
        labelled(domain, {(name, "x"): True}, MATCH, draws=[{"configuration": name}])
    labelled(other, {("Borrowed.", "x"): True}, MATCH, draws=twice)
    draws = {text: times for text, (_, times) in found(domain, MATCH, [other]).items()}
    assert (draws.pop("KPA"), draws.pop("RKPA-FT")) == (0, 1)
    assert draws == {"Drawn.": 2, "Picked.": 0, "Uploaded.": 0, "Borrowed.": 0}


def test_a_double_click_starts_one_job_whose_labels_no_longer_change():
    domain = empty_domain()
    campaign = with_quality_labels(domain)
    first, second = (plans.start(plans.plan(domain, Options()), None) for _ in range(2))
    rows = domain.label_sets.get().rows
    Label.objects.filter(item__campaign=campaign).update(value="bad")
    assert first == second
    assert domain.label_sets.get(pk=first.params["labels"]).rows == rows


def test_judgments_that_no_review_has_reached_yet_are_counted():
    domain, campaign = empty_domain(), judged.running("quality", 3, "team")
    campaign.domains.add(domain)
    campaign.items.update(domain=domain)
    judged.judge(campaign, "ana", [judged.GOOD] * 3)
    assert len(plans.settled(domain, Options()).labels.rows) == 3
