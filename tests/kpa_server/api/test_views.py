from io import StringIO

import pytest
from django.core.management import call_command

from kpa_server.accounts.models import User
from kpa_server.api.views import handle_exception
from mining.errors import InputError

SCHEMA = "/api/v1/schema/?format=json"


def test_a_token_or_a_session_opens_the_api(api, analyst_client):
    assert api.get(SCHEMA).json() == analyst_client.get(SCHEMA).json()
    assert api.get(SCHEMA).json()["info"]["title"] == "kpa API"


@pytest.mark.django_db
@pytest.mark.parametrize("header", ["", "Bearer", "Bearer unknown", "Bearer é", "Basic YTpi"])
def test_a_request_without_a_known_token_is_asked_for_one(client, header):
    answer = client.get(SCHEMA, headers={"Authorization": header})
    assert (answer.status_code, answer["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize(
    ("change", "status"), [({"role": "annotator"}, 403), ({"is_active": False}, 401)]
)
def test_a_token_loses_what_its_owner_loses(api, change, status):
    User.objects.update(**change)
    assert api.get(SCHEMA).status_code == status


def test_a_token_does_not_open_pages(api):
    assert api.get("/accounts/tokens/").url.startswith("/accounts/login/")


def test_an_input_error_is_a_400_with_its_message():
    answer = handle_exception(InputError("Name the text column."), {})
    assert (answer.status_code, answer.data) == (400, {"detail": "Name the text column."})


def test_the_schema_is_valid_and_describes_every_endpoint_without_a_warning():
    schema = StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=schema)
    assert "scheme: bearer" in schema.getvalue()


@pytest.mark.parametrize("path", ["/api/v1/nothing/", "/api/v1/domains/%00/"])
def test_a_wrong_address_is_answered_in_json(api, path):
    response = api.get(path)
    assert (response.status_code, list(response.json())) == (404, ["detail"])
