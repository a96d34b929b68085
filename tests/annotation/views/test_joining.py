import json

import pytest
from django.test import Client

from annotation.crowd.tasks import TASKS
from annotation.models import Batch, Campaign, Flag, Item, Judgment, Participant
from annotation.services import answering, joining, materials, pay
from tests.annotators import answer, at_work, running_campaign
from tests.conftest import signed_in

pytestmark = pytest.mark.django_db


def from_prolific(campaign, person="p1", session="s1"):
    """In a new browser each time."""
    ids = {"PROLIFIC_PID": person, "STUDY_ID": "study", "SESSION_ID": session}
    return Client().get(f"/join/{campaign.key}/", ids, follow=True)


def step(page, **form):
    return page.client.post(page.request["PATH_INFO"], form, follow=True)


def practise(page, wrong):
    """Submit the practice on this page with that many wrong answers."""
    items = Item.objects.filter(pk__in=[item["id"] for item in page.context["screen"]["items"]])
    given = {item.pk: item.expected for item in items}
    for item in items.exclude(expected={"match": "faulty"})[:wrong]:
        given[item.pk] = {"match": "faulty"}
    return step(page, **{"try": page.context["tries"], "answers": json.dumps(given)})


def onward(page):
    return page.client.get(page.request["PATH_INFO"])


def to_practice(campaign):
    return step(step(from_prolific(campaign), agree="yes", version=1))


def test_prolifics_ids_resume_a_batch_in_any_browser_and_a_participant_id_alone_does_not():
    campaign = running_campaign(200)
    step(step(from_prolific(campaign), agree="yes", version=1))
    batch = Batch.objects.get(study_id="study", session_id="s1", participant__external_id="p1")
    answer(batch.key, 3)
    assert from_prolific(campaign).context["batch"] == batch
    assert from_prolific(campaign, session="").status_code == 400
    other = answering.resume(from_prolific(campaign, session="guess").context["batch"].key)
    assert (other["stage"], other["history"], other["done"]) == ("consent", [], 0)


def test_a_link_whose_placeholders_were_not_filled_in_says_so():
    page = from_prolific(running_campaign(), "{{%PROLIFIC_PID%}}")
    assert (page.status_code, "not filled in" in page.text) == (400, True)
    assert not Participant.objects.exists()


def test_declining_and_finding_no_work_each_return_their_own_code():
    campaign = running_campaign(judgments_per_item=1)
    back = "https://app.prolific.com/submissions/complete?cc="
    assert back + campaign.code_no_consent in step(from_prolific(campaign), agree="no").text
    answer(at_work(campaign, "a"))
    assert back + campaign.code_no_work in from_prolific(campaign, "p2").text


def test_another_platform_gets_a_code_to_copy(client):
    campaign = running_campaign(3)
    answer(at_work(campaign, "w1", "platform", "a1"))
    page = client.get(f"/join/{campaign.key}/?participant=w1&session=a1", follow=True)
    assert (campaign.code_completed in page.text, "prolific" in page.text) == (True, False)


def test_the_consent_that_was_read_is_recorded_even_if_it_was_edited_meanwhile():
    campaign = running_campaign()
    page = from_prolific(campaign)
    materials.set_consent(campaign, "<b>New</b> terms")
    step(page, agree="yes", version=page.context["consent"].version)
    assert Batch.objects.get().consent.version == 1
    assert "&lt;b&gt;New" in from_prolific(campaign, "p2").text


def test_a_second_try_follows_feedback_and_has_new_items():
    first = to_practice(running_campaign(pass_mark=0.8))
    assert answering.resume(Batch.objects.get().key)["items"] == []
    feedback = practise(first, wrong=2)
    assert "one more try" in feedback.text
    assert "Warm greetings directly support" in feedback.text
    assert "one more try" in practise(first, wrong=2).text
    second = onward(feedback)
    assert not any(i in first.context["screen"]["items"] for i in second.context["screen"]["items"])
    assert "You passed" in practise(second, wrong=1).text
    assert answering.resume(Batch.objects.get().key)["stage"] == "working"


def test_failing_twice_ends_with_its_code_and_a_new_session_gives_no_third_try():
    campaign = running_campaign(pass_mark=0.8)
    second = onward(practise(to_practice(campaign), wrong=2))
    assert campaign.code_failed_qualification in onward(practise(second, wrong=2)).text
    assert campaign.code_failed_qualification in from_prolific(campaign, session="s2").text


def test_an_unreadable_try_is_not_counted():
    page = step(to_practice(running_campaign(pass_mark=0.8)), **{"try": 0, "answers": "{"})
    assert ("answer each of these" in page.text, page.context["tries"]) == (True, 0)


def test_an_invitation_stores_nothing_until_begun_and_then_resumes(client):
    link = f"/join/{running_campaign().key}/"
    assert "Begin" in client.get(link).text
    assert not Participant.objects.exists()
    assert client.post(link).url == client.post(link).url != Client().post(link).url


def test_a_colleague_sees_open_and_joined_campaigns_and_their_batch_is_their_own(annotator, admin):
    running_campaign(name="For the team", preset="team")
    running_campaign(name="Unlaunched", preset="team", state="draft")
    invited, client = running_campaign(name="By invitation"), signed_in(annotator)
    assert [c.name for c in client.get("/work/").context["campaigns"]] == ["For the team"]
    address = client.post(f"/join/{invited.key}/").url
    assert "By invitation" in client.get("/work/").text
    assert Client().get(address).url == f"/accounts/login/?next={address}"
    assert signed_in(admin).get(address).status_code == 404


def test_a_further_batch_skips_the_preliminaries_until_the_consent_changes():
    campaign = running_campaign(batch_size=2)
    answer(at_work(campaign, "a"))
    assert answer(joining.join(campaign, "invited", "a").key)["done"] == 2
    materials.set_consent(campaign, "New terms")
    assert answer(joining.join(campaign, "invited", "a").key)["stage"] == "consent"


@pytest.mark.parametrize("past", ["good", "short", "flagged", "excluded", "sandbox", "untested"])
def test_only_those_who_did_well_before_are_trusted(past):
    earlier = running_campaign(50, sandbox=past == "sandbox")
    answer(at_work(earlier, "p1", "prolific", "old"), 49 if past == "short" else 50)
    person = Participant.objects.get()
    person.kappas.create(question="match", value=None if past == "untested" else 0.6)
    if past == "flagged":
        person.flags.create(kind=Flag.Kind.TOO_FAST)
    if past == "excluded":
        Participant.objects.update(status="excluded")
    batch = from_prolific(running_campaign(trusted_only=True)).context["batch"]
    assert batch.reason == ("" if past == "good" else "untrusted")


def test_the_preview_stores_nothing(analyst_client):
    campaign = running_campaign(state=Campaign.State.DRAFT)
    assert "The room 0" in analyst_client.get(f"/campaigns/{campaign.pk}/preview/").text
    assert not any(m.objects.exists() for m in (Participant, Judgment, campaign.consents.model))


@pytest.mark.parametrize("task", TASKS)
def test_the_shipped_items_are_marked_and_expect_real_options(task):
    known = running_campaign(task=task).items.exclude(role="regular")
    assert len(known) == 26
    for item in known:
        assert TASKS[task].validate(item.expected, partial=True) == item.expected
        assert item.model_written
        assert bool(item.explanation) == (item.role == "qualification")


def test_passing_the_practice_and_then_finding_no_item_is_paid_for_the_time_it_took():
    campaign = running_campaign(judgments_per_item=1, pass_mark=0.8, hourly_rate=18)
    practice = to_practice(campaign)
    campaign.items.update(needed=0)
    passed = practise(practice, wrong=0)
    standing = answering.resume(Batch.objects.get().key)
    assert (standing["code"], standing["earned"]) == (campaign.code_no_work, "0.80")
    assert "You earned 0.80 USD for the time" in onward(passed).text
    assert [(row.items, str(row.amount)) for row in pay.report(campaign)] == [(0, "0.80")]


def test_someone_is_sent_away_before_the_guidelines_if_the_items_have_gone_meanwhile():
    campaign = running_campaign(judgments_per_item=1, hourly_rate=18)
    consent = from_prolific(campaign)
    answer(at_work(campaign, "quicker"))
    assert campaign.code_no_work in step(consent, agree="yes", version=1).text
    assert [row.items for row in pay.report(campaign)] == [20]
