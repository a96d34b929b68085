from decimal import Decimal

import pytest

from annotation.models import Campaign, Item
from annotation.services import answering, campaigns, dashboard, items, joining, pay, standing
from annotation.services.sources import Source
from mining.errors import InputError
from mining.models import Domain
from tests.annotation.judged import YES, judge, own_items, running

pytestmark = pytest.mark.django_db


def work(campaign, name, count):
    batch = joining.join(campaign, "prolific", name, "session")
    joining.consent(batch, "1", agreed=True)
    joining.read_guidelines(batch)
    joining.settle(batch)
    state = answering.resume(batch.key)
    for _ in range(count):
        state = answering.submit(batch.key, state["items"][0]["id"], YES)
    return batch.participant


def test_the_estimate_counts_checks_and_the_people_that_a_small_campaign_needs():
    large = running(count=230, hourly_rate=Decimal(9))
    assert pay.estimate(large) == (230, 1840, 20, 14, Decimal(2), Decimal(40))
    assert pay.estimate(running(count=5)).places == 8


def test_an_excluded_annotator_is_still_paid_and_pay_cannot_be_lowered(analyst):
    campaign = running(count=5, hourly_rate=Decimal(9), pass_mark=0)
    standing.decide(work(campaign, "worker", 3), "excluded", "Careless", analyst)
    [payment] = pay.report(campaign)
    assert payment[2:] == ("worker", "excluded", 1, 3, 0.4, Decimal("0.06"), "USD")
    with pytest.raises(InputError, match="only be raised"):
        campaigns.update(campaign, seconds_per_item=1)


def test_closing_returns_leased_items_and_time_left_follows_the_pace():
    campaign = running(count=30, pass_mark=0, check_share=0)
    assert dashboard.of(campaign).seconds_left is None
    work(campaign, "worker", 10)
    assert dashboard.of(campaign).seconds_left is not None
    campaigns.move(campaign, "close")
    assert {item.leased for item in own_items(campaign)} == {0}


def test_a_campaign_says_when_nobody_eligible_is_left():
    campaign = running(preset="team")
    assert not dashboard.of(campaign).nobody_left
    judge(campaign, "a", [YES] * 3)
    assert dashboard.of(campaign).nobody_left
    campaigns.update(campaign, judgments_per_item=1)
    assert (dashboard.of(campaign).nobody_left, dashboard.of(campaign).finished_items) == (False, 3)
    campaigns.update(campaign, judgments_per_item=2)
    judge(campaign, "b", [YES])
    assert not dashboard.of(campaign).nobody_left


def test_only_a_draft_with_items_launches_and_judgments_are_never_deleted():
    draft = campaigns.create(None, "match", name="Empty")
    for action, message in (("launch", "no items"), ("pause", "cannot pause")):
        with pytest.raises(InputError, match=message):
            campaigns.move(draft, action)
    campaigns.delete(draft)
    judge(campaign := running(), "a", [YES])
    with pytest.raises(InputError, match="kept for good"):
        campaigns.delete(campaign)
    assert list(Campaign.objects.all()) == [campaign]


def test_a_draft_shuffles_its_sources_together_but_a_running_campaign_keeps_its_order():
    campaign = campaigns.create(None, "quality", name="Mixed")
    for category in "ab":
        items.add(campaign, [Item(text=str(n), category=category) for n in range(20)])
    before = own_items(campaign)
    assert {item.category for item in before[:10]} == {"a", "b"}
    campaigns.move(campaign, "launch")
    assert {item.category for item in campaign.items.filter(role="check")} == {"a", "b"}
    assert items.add(campaign, [Item(text="1", category="A"), Item(text="new")]) == 1
    assert own_items(campaign)[:40] == before


def test_a_sandbox_never_shares_a_campaign_with_a_real_domain(hotels):
    sandbox = Domain.objects.create(name="Trial", slug="trial", sandbox=True)
    with pytest.raises(InputError, match="cannot share"):
        campaigns.create(None, "quality", name="Both", source=Source(domains=[hotels, sandbox]))
    assert not Campaign.objects.exists()


@pytest.mark.parametrize(
    "settings", [{"judgments_per_item": 0}, {"min_kappa": {"valid": 0.1}}, {"min_kappa": [1]}]
)
def test_senseless_settings_are_refused(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        campaigns.update(running(), **settings)
