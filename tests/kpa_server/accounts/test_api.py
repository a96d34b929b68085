from datetime import timedelta

from django.utils import timezone

from kpa_server.accounts import services
from kpa_server.accounts.models import ApiToken

TOKENS = "/api/v1/tokens/"


def test_a_token_lasts_as_long_as_was_chosen(analyst_client):
    for days in ("", 7, 9999):
        analyst_client.post("/accounts/tokens/", {"name": "Script", "days": days})
    lasting = [it.expires - it.created + timedelta(hours=1) for it in ApiToken.objects.all()]
    assert [it.days for it in lasting] == [7, 90]


def test_an_expired_token_is_told_apart_from_a_revoked_one(api, analyst_client):
    ApiToken.objects.update(expires=timezone.now())
    refused = api.get(TOKENS)
    assert (refused.status_code, refused.json()["code"]) == (401, "token_expired")
    assert "Expired" in analyst_client.get("/accounts/tokens/").text
    assert ApiToken.objects.get().last_used is None
    ApiToken.objects.all().delete()
    assert api.get(TOKENS).json() == {"detail": "This token is unknown or has been revoked."}


def test_a_script_lists_and_revokes_its_owners_tokens_but_makes_none(api, analyst, colleague):
    services.create_token(colleague, "Another's")
    services.create_token(analyst, "Spare")
    spare, own = api.get(TOKENS).json()["results"]
    assert [(it["name"], it["current"]) for it in (spare, own)] == [
        ("Spare", False),
        ("tests", True),
    ]
    assert api.post(TOKENS, {"name": "For ever"}).status_code == 405
    assert [api.delete(f"{TOKENS}{it['id']}/").status_code for it in (own, spare)] == [204, 401]
