"""Campaigns with a budget, on the invented sample reviews, with simulated annotators."""

from io import StringIO
from random import Random

import pytest
from django.core.management import call_command

from annotation.crowd import rounds
from annotation.models import Campaign, Item, Label
from annotation.services import answering, budgets, campaigns, control, items, sampling, standing
from annotation.services.sources import Source
from mining.errors import InputError
from mining.models import Job
from mining.services import jobs
from tests.annotation.judged import BAD, GOOD, INVENTED, NO, YES, judge, own_items
from tests.annotators import answer, at_work, running_campaign

pytestmark = pytest.mark.django_db


def work_off():
    """What the workers would do, until nothing is left."""
    while control.due().exists() or Job.objects.active().exists():
        for campaign in control.due():
            control.review(campaign)
        for job in Job.objects.active().order_by("pk"):
            jobs.run(jobs.claim(job.pk), sampling.run_job)


def picked(count, budget=100):
    campaign = running_campaign(0, budget=budget)
    found = [Item(text=str(n), key_point="K", adaptive=True, random=False) for n in range(count)]
    items.add(campaign, found)
    return campaign


def standings(campaign):
    control.review(campaign)
    return [(it.needed, hasattr(it, "label") and it.label.value) for it in own_items(campaign)]


def test_an_item_is_asked_about_until_its_label_is_clear():
    campaign = picked(3)
    first = judge(campaign, "a", [YES, YES])
    assert standings(campaign) == [(2, False), (2, False), (1, False)]
    judge(campaign, "b", [YES, NO])
    assert standings(campaign) == [(2, "correct"), (3, False), (1, False)]
    campaigns.update(campaign, judgments_per_item=9)
    assert standings(campaign)[0] == (2, "correct")
    standing.decide(first, status="excluded", reason="Test", user=None)
    assert standings(campaign)[0] == (2, False)
    assert budgets.left(campaign) == 100 - 4 - 3


def test_second_opinions_stop_at_the_budget():
    campaign = picked(45, budget=50)
    judge(campaign, "a", [YES] * 45)
    assert standings(campaign) == [(2, False)] * 5 + [(1, "correct")] * 40


def test_an_annotator_waits_while_a_review_may_bring_more_work():
    campaign = picked(2)
    key = at_work(campaign, "a")
    assert answer(key)["stage"] == "waiting"
    control.review(campaign)
    assert answering.resume(key)["stage"] == "ended"


def test_a_budget_is_spent_in_rounds_and_never_overspent(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(rounds, "ROUND_ITEMS", 20)
    monkeypatch.setattr(budgets, "LOW_STOCK", 5)
    settings.MEDIA_ROOT, out = tmp_path, StringIO()
    call_command("import_reviews", INVENTED["Hotels"], "--domain", "Inns", verbosity=0)
    options = "--domain", "Inns", "--budget", "150", "--judges", "team"
    call_command("create_campaign", "Frugal", *options, stdout=out)
    assert "has 10 items and will ask for up to 150 judgments" in out.getvalue()
    campaign, random = Campaign.objects.get(), Random(0)
    campaigns.move(campaign, "launch")
    for turn in range(24):
        work_off()
        key = at_work(campaign, f"p{turn % 4}", session=str(turn))
        now = answering.resume(key)
        while now["items"]:
            item = now["items"][0]
            good = (len(item["text"]) % 2 == 0) == (random.random() < 0.95)
            now = answering.submit(key, item["id"], GOOD if good else BAD, 5)
    work_off()

    assert 135 <= campaign.judgments.count() <= 150
    assert campaign.samples.filter(uncertain=True).count() > 2
    opening, chosen = ([it for it in own_items(campaign) if it.adaptive == a] for a in (0, 1))
    assert [(it.random, it.kept) for it in opening] == [(True, 3)] * 10
    assert len(chosen) > 120 / 3
    assert not any(it.random for it in chosen)
    assert Label.objects.count() == len(opening) + len(chosen)


def test_a_match_campaign_picks_pairs_near_the_threshold_and_stops_when_dry(matched):
    campaign = campaigns.create(
        None, "match", name="M", budget=60, source=Source(domains=[matched])
    )
    work_off()
    assert len(own_items(campaign)) == 1
    campaigns.move(campaign, "launch")
    work_off()
    assert {(it.random, len(it.draws)) for it in own_items(campaign) if it.adaptive} == {(False, 0)}
    assert "no more items to pick" in campaign.samples.last().notes[0]
    assert campaign.samples.count() == 2


def test_a_budget_can_be_raised_but_not_added_or_made_tiny(hotels, api, analyst_client):
    form = {"name": "B", "task": "quality", "preset": "crowd", "domains": hotels.pk, "budget": 5000}
    page = analyst_client.post("/campaigns/new/", form, follow=True)
    campaign = page.context["campaign"]
    assert (campaign.budget, campaign.samples.get().size) == (5000, 50)
    url = f"/api/v1/campaigns/{campaign.pk}/"
    answers = [api.patch(url, {"budget": it}).status_code for it in (0, 9, 6000)]
    assert answers == [400, 400, 200]
    assert api.get(f"{url}dashboard/").json()["budget_left"] == 6000
    with pytest.raises(InputError, match="when it is created"):
        campaigns.update(running_campaign(), budget=100)
