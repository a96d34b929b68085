from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F

from kpa_server.accounts import locks
from tests.conftest import PASSWORD, signed_in

pytestmark = pytest.mark.django_db


@pytest.fixture
def sign_in(client):
    def send(name, password=PASSWORD, address="192.0.2.1", **more):
        client.cookies.clear()
        fields = {"username": name, "password": password}
        return client.post("/accounts/login/", fields, REMOTE_ADDR=address, **more)

    return send


def test_a_lock_says_how_long_is_left_and_a_forwarded_header_does_not_lift_it(sign_in, analyst):
    for _ in range(5):
        sign_in("analyst", "wrong")
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=10))
    refused = sign_in(" analyst ", headers={"X-Forwarded-For": "192.0.2.9"})
    assert (refused.status_code, "in 5 minutes" in refused.text) == (429, True)
    assert 280 < int(refused["Retry-After"]) <= 300
    assert sign_in("analyst", address="192.0.2.9").status_code == 302


def test_many_names_from_one_address_lock_that_address_for_a_while(sign_in, analyst, monkeypatch):
    monkeypatch.setattr(locks, "PER_ADDRESS", 4)
    assert [sign_in(f"name{n}").status_code for n in range(5)] == [200] * 4 + [429]
    assert sign_in("analyst").status_code == 429
    assert sign_in("analyst", address="192.0.2.2").status_code == 302
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=15))
    assert sign_in("analyst").status_code == 302


def test_slips_that_end_in_a_sign_in_do_not_add_up(sign_in, analyst, annotator, monkeypatch):
    monkeypatch.setattr(locks, "PER_ADDRESS", 2)
    for name in ("analyst", "annotator") * 2:
        assert [sign_in(name, it).status_code for it in ("slip", PASSWORD)] == [200, 302]


def test_one_name_from_many_addresses_is_locked_except_where_it_is_known(sign_in, analyst):
    sign_in("analyst")
    for number in range(locks.PER_NAME):
        sign_in("analyst", "wrong", f"198.51.100.{number}")
    assert sign_in("analyst", address="203.0.113.1").status_code == 429
    assert sign_in("analyst").status_code == 302


def test_a_reset_ends_sessions_and_tokens_and_lifts_the_lock(
    sign_in, admin, analyst, analyst_client, api
):
    for _ in range(5):
        sign_in("analyst", "wrong")
    new = "another long password"
    url = f"/admin/accounts/user/{analyst.pk}/password/"
    signed_in(admin).post(url, {"password1": new, "password2": new})
    assert analyst_client.get("/").url == "/accounts/login/?next=/"
    assert api.get("/api/v1/domains/").status_code == 401
    assert [sign_in("analyst", it).status_code for it in (PASSWORD, new)] == [200, 302]
