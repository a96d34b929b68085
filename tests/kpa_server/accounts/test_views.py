from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth import get_user
from django.utils import timezone

from kpa_server.accounts import services
from kpa_server.accounts.models import ApiToken, User
from tests.conftest import PASSWORD, signed_in

pytestmark = pytest.mark.django_db


def sign_in(client, name, password=PASSWORD, **options):
    return client.post("/accounts/login/", {"username": name, "password": password}, **options)


def set_up(client, key, name="first", password=PASSWORD):
    fields = {"username": name, "password1": password, "password2": password}
    return client.post(f"/accounts/setup/{key}/", fields)


def test_the_setup_link_creates_one_admin_and_then_stops_working(client):
    key = services.setup_key()
    set_up(client, key)
    set_up(client, key, "second")
    assert list(User.objects.values_list("username", "role")) == [("first", "admin")]
    assert get_user(client).username == "first"


def test_a_wrong_setup_link_or_a_weak_password_creates_nobody(client):
    set_up(client, "wrong")
    assert "too short" in set_up(client, services.setup_key(), password="short").text
    assert not User.objects.exists()


def test_the_sign_in_page_points_to_the_link_without_giving_it_away(client):
    page = client.get("/accounts/login/").text
    assert "one-time link" in page
    assert services.setup_key() not in page


def test_an_annotator_who_signs_in_is_told_there_is_no_work(client, annotator):
    assert "no work for you yet" in sign_in(client, "annotator", follow=True).text


def test_wrong_passwords_lock_one_name_at_one_address_for_a_while(client, analyst, annotator):
    for _ in range(5):
        sign_in(client, "analyst", "wrong")
    assert "Too many attempts" in sign_in(client, "analyst").text
    assert sign_in(client, "annotator").status_code == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in(client, "analyst").status_code == 302


def test_an_expired_session_sends_htmx_to_the_sign_in_page(client):
    answer = client.get("/accounts/tokens/", headers={"HX-Request": "true"})
    assert answer["HX-Redirect"] == "/accounts/login/"


def test_a_changed_password_signs_out_other_browsers(analyst, analyst_client):
    other = signed_in(analyst)
    new = "another long password"
    fields = {"old_password": PASSWORD, "new_password1": new, "new_password2": new}
    analyst_client.post("/accounts/password/", fields)
    assert get_user(analyst_client).check_password(new)
    assert get_user(other).is_anonymous


def test_a_token_is_shown_once_and_only_its_hash_is_stored(analyst_client):
    answer = analyst_client.post("/accounts/tokens/", {"name": "Script"})
    secret = answer.context["secret"]
    assert secret in answer.text
    assert secret not in analyst_client.get("/accounts/tokens/").text
    assert secret not in str(ApiToken.objects.values().get())
    assert services.use_token(secret).name == "Script"


def test_only_its_owner_can_revoke_a_token_from_the_page(analyst, analyst_client, admin):
    secret = services.create_token(analyst, "Script")
    url = f"/accounts/tokens/{analyst.tokens.get().pk}/revoke/"
    assert signed_in(admin).post(url).status_code == 404
    analyst_client.post(url)
    assert services.use_token(secret) is None


def test_pages_forbid_inline_script_and_style(client):
    policy = client.get("/accounts/login/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
