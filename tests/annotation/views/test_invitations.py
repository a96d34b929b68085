"""Links that expire or are revoked, and how fast people may join."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db.models import F
from django.test import Client
from django.utils import timezone

from annotation.models import Batch, Campaign, Entrance, Participant
from annotation.services import crowding, invitations, joining
from tests.annotation.judged import running
from tests.annotators import answer, at_work, running_campaign
from tests.conftest import signed_in

pytestmark = pytest.mark.django_db


def link(campaign):
    campaign.refresh_from_db()
    return f"/join/{campaign.key}/"


def arrive(client, campaign, person, session="s", address="192.0.2.1"):
    ids = {"participant": person, "session": session}
    return client.get(link(campaign), ids, REMOTE_ADDR=address)


def test_an_invitation_lasts_30_days_from_the_launch():
    campaign = running()
    assert campaign.key_expires - campaign.launched == timedelta(30)


def test_an_expired_link_resumes_batches_but_starts_none_until_it_is_renewed(
    client, analyst_client
):
    campaign, guest = running_campaign(), Client()
    own, paid = guest.post(link(campaign)).url, arrive(client, campaign, "w1").url
    Campaign.objects.update(key_expires=timezone.now())
    stored = Session.objects.count(), Participant.objects.count()
    assert (guest.get(link(campaign)).url, arrive(client, campaign, "w1").url) == (own, paid)
    for late in (client.get(link(campaign)), arrive(client, campaign, "w1", "again")):
        assert (late.status_code, "has expired" in late.text) == (410, True)
    assert (Session.objects.count(), Participant.objects.count()) == stored
    assert "This link expired" in analyst_client.get(f"/campaigns/{campaign.pk}/").text
    before = link(campaign)
    analyst_client.post(f"/campaigns/{campaign.pk}/invitation/", {"days": 7})
    assert client.post(before).status_code == 302


def test_a_revoked_link_is_dead_and_its_guests_are_not_shown_the_next(client, analyst_client):
    campaign = running_campaign(batch_size=2)
    key, old = at_work(campaign, "guest"), link(campaign)
    page = f"/campaigns/{campaign.pk}/"
    analyst_client.post(f"{page}invitation/", {"revoke": ""})
    assert [client.post(it).status_code for it in (old, link(campaign))] == [404, 404]
    assert campaign.key not in analyst_client.get(page).text
    assert answer(key)["done"] == 2
    analyst_client.post(f"{page}invitation/", {"days": 30})
    assert [client.post(it).status_code for it in (old, link(campaign))] == [404, 302]
    assert campaign.key not in client.get(f"/work/{key}/").text
    answer(later := at_work(campaign, "newcomer"))
    assert campaign.key in client.get(f"/work/{later}/").text


def test_a_colleague_needs_no_link_and_learns_none(annotator):
    campaign, client = running_campaign(preset="team", batch_size=2), signed_in(annotator)
    invitations.revoke(campaign)
    begin = f"/work/campaigns/{campaign.pk}/"
    answer(key := at_work(campaign, str(annotator.pk), "colleague"))
    for page in (client.get("/work/").text, client.get(f"/work/{key}/").text):
        assert (begin in page, campaign.key in page) == (True, False)
    assert client.post(begin).url == f"/work/{Batch.objects.get(exit='').key}/"
    assert client.post(f"/work/campaigns/{running_campaign().pk}/").status_code == 404


def test_the_api_revokes_and_renews(api, client):
    campaign = running()
    url, old = f"/api/v1/campaigns/{campaign.pk}/invitation/", link(campaign)
    assert api.get(url).json()["links"]["invitation"].endswith(old)
    assert api.delete(url).status_code == 204
    assert (api.get(url).json()["revoked"], api.get(url).json()["links"]) == (True, {})
    assert [api.post(url, {"days": it}).status_code for it in (0, 366, "x")] == [400] * 3
    new = api.post(url, {"days": 1}).json()["links"]["invitation"]
    assert [client.get(it).status_code for it in (old, new)] == [404, 200]
    assert Campaign.objects.get().key_expires < timezone.now() + timedelta(1)


def test_an_office_of_200_joins_at_once():
    campaign = running_campaign()
    for number in range(200):
        joining.join(campaign, "invited", str(number), address="192.0.2.1")
    assert Batch.objects.count() == 200


def test_a_flood_from_one_address_stops_nobody_else_and_ends_by_itself(client, monkeypatch):
    monkeypatch.setattr(crowding, "PER_ADDRESS", crowding.PER_ADDRESS._replace(most=2))
    campaign = running_campaign()
    first = [arrive(client, campaign, f"w{n}", address=f"2001:db8::{n}") for n in (1, 2, 3, 1)]
    assert [it.status_code for it in first] == [302, 302, 429, 302]
    assert 590 < int(first[2]["Retry-After"]) <= 600
    assert arrive(client, campaign, "w3").status_code == 302
    Entrance.objects.update(started=F("started") - timedelta(minutes=10))
    assert arrive(client, campaign, "w4", address="2001:db8::4").status_code == 302
    assert len(Entrance.objects.get().place) == 64


def test_one_id_cannot_pile_up_batches_unless_it_works_through_them(client, monkeypatch):
    monkeypatch.setattr(crowding, "PER_PERSON", crowding.PER_PERSON._replace(most=2))
    campaign = running_campaign(batch_size=1)
    idle = [arrive(client, campaign, "idle", f"s{n}", f"192.0.2.{n}") for n in range(3)]
    assert [it.status_code for it in idle] == [302, 302, 429]
    assert [answer(at_work(campaign, "keen"))["done"] for _ in range(4)] == [1] * 4


def test_a_flood_of_joins_from_everywhere_is_refused(client, monkeypatch):
    monkeypatch.setattr(crowding, "PER_CAMPAIGN", crowding.PER_CAMPAIGN._replace(most=1))
    campaign = running_campaign()
    tries = [arrive(client, campaign, f"w{n}", address=f"192.0.2.{n}") for n in (1, 2, 1)]
    assert [it.status_code for it in tries] == [302, 429, 302]
