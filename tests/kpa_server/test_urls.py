"""Every route, as a stranger and as each role."""

import re
import subprocess
import sys

import pytest
from django.contrib.admindocs.views import simplify_regex
from django.http import HttpResponse
from django.test import Client
from django.urls import URLResolver, get_resolver, path
from rest_framework.permissions import AllowAny
from rest_framework.response import Response
from rest_framework.views import APIView

from kpa_server.accounts.middleware import rule_of
from mining.access import PUBLIC, Role
from tests.conftest import signed_in

BY_SECRET_KEY = {"/join/1/", "/work/1/", "/api/v1/work/1/", "/api/v1/work/1/answers/"}
BY_SECRET_KEY |= {"/shared/1/", "/shared/1/sentences/", "/shared/1/report.1"}
OPEN_TO_STRANGERS = {"/accounts/login/", "/accounts/logout/", "/accounts/setup/1/"} | BY_SECRET_KEY
OPEN_TO_ANNOTATORS = OPEN_TO_STRANGERS | {"/accounts/password/", "/work/"}
UUID = "00000000-0000-0000-0000-000000000001"


def routes(patterns=None, prefix="", apps=()):
    """Each route's rule, by a URL that leads to it."""
    found = {}
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        pattern = prefix + str(entry.pattern).removeprefix("^")
        if isinstance(entry, URLResolver):
            found |= routes(entry.url_patterns, pattern, (*apps, entry.app_name))
        else:
            url = re.sub(r"<uuid:\w+>", UUID, simplify_regex(pattern))
            found[re.sub(r"<[^>]+>", "1", url)] = rule_of(entry.callback, list(apps))
    return found


def admits(client, url):
    """Whether either method gets past the access rules."""
    answers = [client.get(url), client.post(url)]
    return any(
        answer.status_code not in {401, 403}
        and not answer.get("Location", "").startswith(("/accounts/login/?next=", "/work/"))
        for answer in answers
    )


def test_every_route_states_a_rule():
    assert [url for url, rule in routes().items() if rule not in {PUBLIC, *Role}] == []


@pytest.mark.django_db
def test_a_stranger_can_only_sign_in_or_follow_a_secret_link():
    assert {url for url in routes() if admits(Client(), url)} == OPEN_TO_STRANGERS


def test_an_annotator_reaches_only_their_own_pages(annotator):
    assert {url for url in routes() if admits(signed_in(annotator), url)} == OPEN_TO_ANNOTATORS


def test_an_analyst_reaches_all_but_the_admins_pages(analyst):
    refused = {url for url in routes() if not admits(signed_in(analyst), url)}
    assert refused == {url for url, rule in routes().items() if rule == Role.ADMIN}
    assert refused >= {url for url in routes() if url.startswith("/admin/")}


def test_an_admin_reaches_everything_but_changes_to_records(admin):
    refused = {url for url in routes() if not admits(signed_in(admin), url)}
    assert [url for url in refused if not url.startswith("/admin/")] == []
    assert "/admin/mining/analysis/add/" in refused
    assert not refused & {"/admin/", "/admin/accounts/user/add/", "/admin/mining/job/"}


class Unruled(APIView):
    permission_classes = (AllowAny,)

    def get(self, request):
        return Response()


urlpatterns = [
    path("page/", lambda request: HttpResponse()),
    path("endpoint/", Unruled.as_view()),
    path("unguarded/", type("Unguarded", (Unruled,), {"role": Role.ADMIN}).as_view()),
    *get_resolver("kpa_server.urls").url_patterns,
]


@pytest.mark.urls(__name__)
def test_a_route_that_states_no_rule_is_refused_even_to_an_admin(admin):
    client = signed_in(admin)
    assert [client.get(url).status_code for url in ("/page/", "/endpoint/")] == [403, 403]


@pytest.mark.urls(__name__)
def test_an_endpoint_that_drops_the_default_permission_still_keeps_its_rule(analyst_client):
    assert analyst_client.get("/unguarded/").status_code == 403


def test_the_web_process_never_loads_a_model_library():
    script = """
import sys, kpa_server.wsgi, kpa_server.urls, kpa_server.management.commands.serve, mining.tasks
print(sorted({"torch", "transformers", "onnxruntime"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
