import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.models import Campaign
from annotation.services import control, known_items
from annotation.views.campaigns.forms import SettingsForm
from tests.annotation.judged import NO, YES, judge, own_items, running, spammed, upload

pytestmark = pytest.mark.django_db

NEW = {"name": "Trial", "task": "quality", "preset": "crowd", "hourly_rate": "12"}


def test_a_draft_from_a_file_shows_its_cost_and_links_and_then_launches(analyst_client):
    file = upload("sentence\n<b>Fine</b> rooms\nKind staff\n")
    page = analyst_client.post("/campaigns/new/", NEW | {"file": file}, follow=True)
    campaign = Campaign.objects.get()
    assert "Ready to launch" in page.text
    assert f"/join/{campaign.key}/?PROLIFIC_PID=" in page.text
    assert "&lt;b&gt;Fine" in analyst_client.get(f"/campaigns/{campaign.pk}/labels/").text
    for action, state in (("launch", "running"), ("pause", "paused"), ("close", "closed")):
        analyst_client.post(f"/campaigns/{campaign.pk}/act/", {"action": action})
        assert Campaign.objects.get().state == state


def test_a_bad_file_keeps_the_form_and_creates_nothing(analyst_client):
    page = analyst_client.post("/campaigns/new/", NEW | {"file": upload("words\nFine\n")})
    assert "no column named sentence" in page.text
    assert 'value="Trial"' in page.text
    assert not Campaign.objects.exists()


def test_a_sample_shows_its_progress_and_can_be_cancelled(analyst_client, hotels):
    page = analyst_client.post("/campaigns/new/", NEW | {"domains": hotels.pk}, follow=True)
    url = page.request["PATH_INFO"]
    assert "Drawing items" in page.text
    assert (
        "Nothing to judge"
        in analyst_client.post(f"{url}act/", {"action": "cancel"}, follow=True).text
    )
    assert analyst_client.get(f"{url}drawing/")["HX-Refresh"] == "true"


@pytest.mark.parametrize(
    "path", ["", "live/", "labels/", "pay/", "checks/", "settings/", "extend/", "import/", "../"]
)
def test_a_page_makes_as_many_queries_for_a_large_campaign_as_for_a_small_one(analyst_client, path):
    counts = []
    for size in (2, 12):
        campaign = running(count=size, preset="team", judgments_per_item=20)
        for number in range(size):
            judge(campaign, number, [YES, NO] * size)
        control.review(campaign)
        with CaptureQueriesContext(connection) as queries:
            url = "/campaigns/" if path == "../" else f"/campaigns/{campaign.pk}/{path}"
            assert analyst_client.get(url).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_an_analyst_sees_why_someone_was_excluded_and_reinstates_them(analyst_client):
    campaign, spammer = spammed()
    control.review(campaign)
    url = f"/campaigns/{campaign.pk}/annotators/{spammer.pk}/"
    assert "below the minimum of 0.3" in analyst_client.get(url).text
    assert "required" in analyst_client.post(url, {"status": "included", "reason": " "}).text
    page = analyst_client.post(url, {"status": "included", "reason": "A fluke"}, follow=True)
    assert all(text in page.text for text in ("by analyst", "A fluke", "automatically"))


def test_the_settings_page_offers_every_setting_and_versions_the_consent(analyst_client):
    campaign = running()
    form = SettingsForm(instance=campaign)
    shown = {field.name: field.value() for fields in form.sections().values() for field in fields}
    assert shown.keys() == form.fields.keys()
    changes = {"consent": "New terms", "judgments_per_item": 5, "match": 0.2}
    analyst_client.post(f"/campaigns/{campaign.pk}/settings/", shown | changes)
    campaign.refresh_from_db()
    assert (campaign.consents.last().version, campaign.min_kappa) == (2, {"match": 0.2})
    assert {item.needed for item in own_items(campaign)} == {5}


def test_editing_a_check_keeps_the_text_that_was_judged(analyst_client):
    campaign = running()
    old = known_items.of(campaign).first()
    url = f"/campaigns/{campaign.pk}/checks/{old.pk}/"
    edit = {"role": "check", "text": "Rude waiter", "key_point": "Kind staff"}
    assert "at least one question" in analyst_client.post(url, edit).text
    analyst_client.post(url, edit | NO)
    new = known_items.of(campaign).get(text="Rude waiter")
    assert (new.expected, campaign.items.get(retired=True).text) == (NO, old.text)


def test_a_tie_is_ruled_on_from_the_list_of_undecided_items(analyst_client):
    campaign = running(preset="team")
    judge(campaign, "a", [YES])
    judge(campaign, "b", [NO])
    control.review(campaign)
    url = f"/campaigns/{campaign.pk}/labels/?label=undecided"
    assert "1 yes, 1 no" in analyst_client.get(url).text
    ruling = {"item": own_items(campaign)[0].pk, "value": "correct"}
    assert "No undecided items" in analyst_client.post(url, ruling, follow=True).text
