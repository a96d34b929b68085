"""The people here are invented, and their answers simulated."""

import json

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.test import Client

from annotation.models import Judgment, Kappa, Label, Participant
from annotation.services import control, labels, standing
from annotation.services.retraining import gathering
from kpa_server.accounts.models import User
from mining.services.retraining import frozen
from tests.annotation.judged import upload
from tests.annotators import NO, YES, answer, at_work, running_campaign
from tests.conftest import PASSWORD, signed_in

USERS, PARTICIPANTS = "/admin/accounts/user/", "/admin/annotation/participant/"


def everything():
    """All that the database holds, in lower case."""
    rows = [list(model._base_manager.values()) for model in apps.get_models()]
    sessions = [session.get_decoded() for session in Session.objects.all()]
    return json.dumps([rows, sessions], default=str).lower()


def results(campaign):
    campaign.stale = True
    campaign.save()
    control.review(campaign)
    kappas = Kappa.objects.order_by("participant").values_list("participant", "value")
    found = Label.objects.order_by("item").values_list("item", "value", "count", "votes")
    return list(Judgment.objects.order_by("pk").values()), list(kappas), list(found)


def erase(client, url, chosen, *more):
    """As the page offers it, with `more` names added."""
    asked = {"action": "erase", "_selected_action": chosen.pk}
    offered = client.post(url, asked).context["form"]["names"].value()
    return client.post(url, asked | {"confirming": "", "names": "\n".join([offered, *more])})


def work(campaign, *who):
    key = at_work(campaign, *who)
    for item in range(4):
        answer(key, 1, (YES, NO)[item % 2])
    return key


@pytest.fixture
def campaign(hotels):
    made = running_campaign(4, preset="team", name="Trial with Quokka", min_shared=2)
    made.items.update(domain=hotels)
    work(made, "bystander-1", "prolific", "kept-session")
    work(made, "bystander-2")
    return made


def test_an_account_leaves_no_trace_while_its_judgments_count_as_before(campaign, admin, hotels):
    boss, own = signed_in(admin), Client(REMOTE_ADDR="198.51.100.77")
    fields = {"username": "wombat", "role": "annotator", "is_active": "on"}
    boss.post(f"{USERS}add/", fields | {"password1": PASSWORD, "password2": PASSWORD})
    user = User.objects.get(username="wombat")
    own.post("/accounts/login/", {"username": "wombat", "password": PASSWORD})
    boss.post(f"{USERS}{user.pk}/change/", fields | {"username": "quokka"})
    own.post("/accounts/login/", {"username": "qoukka", "password": PASSWORD})
    Client().post("/accounts/login/", {"username": "Quokka", "password": "wrong"})
    key = work(campaign, str(user.pk), "colleague")
    person = campaign.participants.get(user=user)
    standing.decide(person, "included", "The one from the second floor", admin)
    labels.adjudicate(campaign.items.filter(role="regular")[0], "correct", admin, "Ask Dr Numbat")
    before = results(campaign)
    stored = frozen.freeze(hotels, gathering.gather(hotels, "match"), sandbox=False)
    traces = ["wombat", "quokka", "qoukka", "198.51.100.77", "second floor", "numbat"]
    traces += [person.pseudonym, key.lower(), f'"_auth_user_id": "{user.pk}"']
    assert all(trace in everything() for trace in traces)

    erase(boss, USERS, user, "Dr Numbat")

    assert [trace for trace in traces if trace in everything()] == []
    campaign.refresh_from_db()
    assert results(campaign) == before
    assert [kappa for _, kappa in before[1]] == [1, 1, 1]
    rows = stored.rows
    stored.refresh_from_db()
    assert stored.rows == [[*row[:3], "Campaign “Trial with [erased]”", *row[4:]] for row in rows]
    assert "kept-session" in everything()
    assert boss.get(f"/campaigns/{campaign.pk}/annotators/{person.pk}/").status_code == 200
    assert boss.get("/admin/").status_code == 200


def test_a_workers_id_goes_from_every_campaign_and_export(campaign, admin):
    boss, other = signed_in(admin), running_campaign(20)
    work(campaign, "5f3a9c", "prolific", "session-x")
    key = at_work(other, "5f3a9c", "prolific", "session-y")
    answer(key, 1)
    file = upload("annotator,sentence,key_point,match\n5f3a9c,Clean.,Clean rooms,yes")
    boss.post(f"/campaigns/{other.pk}/import/", {"file": file})
    before = results(campaign)
    assert Participant.objects.filter(external_id="5f3a9c").count() == 3

    erase(boss, PARTICIPANTS, campaign.participants.get(external_id="5f3a9c"))

    assert [it for it in ("5f3a9c", "session-x", "session-y") if it in everything()] == []
    assert results(campaign) == before
    assert not other.items.filter(leased__gt=0).exists()
    assert Client().post(f"/api/v1/work/{key}/").status_code == 404
    pay = boss.get(f"/campaigns/{campaign.pk}/exports/pay.csv").getvalue().decode()
    assert (len(pay.splitlines()), "5f3a9c" in pay, "bystander-1" in pay) == (4, False, True)


def test_a_guests_browser_is_forgotten(admin):
    campaign, guest = running_campaign(), Client()
    guest.post(f"/join/{campaign.key}/")
    person = Participant.objects.get()
    erase(signed_in(admin), PARTICIPANTS, person)
    assert person.external_id not in everything()


def test_nothing_is_erased_before_it_is_confirmed_and_never_oneself(admin, annotator):
    boss = signed_in(admin)
    boss.post(USERS, {"action": "erase", "_selected_action": annotator.pk})
    assert "Each name needs 3" in erase(boss, USERS, annotator, "a").text
    assert "cannot erase your own" in erase(boss, USERS, admin).text
    assert User.objects.count() == 2
