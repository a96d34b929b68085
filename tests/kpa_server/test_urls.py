"""Every route, as a stranger and as each role, with ids that exist and are somebody else's.

Each visit also checks the content security policy, and that the page keeps to it.
"""

import re
import subprocess
import sys

import pytest
from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.http import HttpResponse
from django.urls import get_resolver, path
from rest_framework.permissions import AllowAny
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.models import Item
from annotation.services import labels, sources, standing
from annotation.services.retraining import gathering
from mining.access import PUBLIC, Role
from tests.annotators import running_campaign
from tests.conftest import signed_in
from tests.kpa_server.estates import estate, model_version
from tests.kpa_server.walking import METHODS, Route, Visitor, routes

# The rules, said a second time. Any route that is not here is for analysts.
FOR_ANYONE = {
    *("/accounts/login/", "/accounts/logout/", "/accounts/setup/*/", "/join/*/"),
    *("/work/*/", "/api/v1/work/*/", "/api/v1/work/*/answers/"),
    *("/shared/*/", "/shared/*/sentences/", "/shared/*/report.*"),
}
FOR_ANNOTATORS = {"/accounts/password/", "/work/", "/work/campaigns/*/"}
FOR_ADMINS = {"/api/v1/domains/*/trainings/"} | {
    f"{root}/domains/*/models/{action}/"
    for root in ("", "/api/v1")
    for action in ("retrain", "adapt", "*/activate", "*/rollback")
}
BY_SECRET = {"invitation", "batch", "shared"}
THEIRS = "Zanzibar"


def shape(route):
    return re.sub("<[^>]+>", "*", route.pattern)


def rule(route):
    if route.in_admin or shape(route) in FOR_ADMINS:
        return Role.ADMIN
    if shape(route) in FOR_ANNOTATORS:
        return Role.ANNOTATOR
    return PUBLIC if shape(route) in FOR_ANYONE else Role.ANALYST


def having(*rules):
    return [route for route in routes() if rule(route) in rules]


@pytest.fixture
def theirs(db):
    return estate(THEIRS, version=7)


@pytest.fixture
def own(theirs):
    return estate("Hotels")


@pytest.fixture
def records(theirs):
    """The rest of what the admin's pages list."""
    standing.decide(theirs.campaign.participants.get(), "included", "Careful", theirs.owner)
    labels.adjudicate(Item.objects.get(pk=theirs.ids["item"]), "correct", theirs.owner)
    AccessAttempt.objects.create(failures_since_start=1)
    for log in (AccessFailureLog, AccessLog):
        log.objects.create()


def assert_refused(visitor, url, fits, methods=METHODS):
    for method in methods:
        response = visitor.visit(method, url)
        assert fits(response), response.said
        assert response.wrote == [], response.said
        assert THEIRS not in response.body, response.said


def to_sign_in(response):
    return response.status_code == 401 or response.get("Location", "").startswith(
        "/accounts/login/?next="
    )


def forbidden(response):
    return response.status_code == 403 or response.get("Location") == "/work/"


def missing(response):
    return response.status_code in {404, 405}


def arrival(visitor, route, ids):
    """Each method of the route gets past the rules and finds its object. Returns the first."""
    url, query = route.url(ids), {}
    if url.endswith("/versions/compare/"):
        query = {"old": ids["version"], "new": ids["version"]}
    elif url.endswith("/act/"):
        query = {"action": "pause"}
    elif shape(route) == "/shared/*/sentences/":
        page = visitor.visit("GET", url.removesuffix("sentences/")).body
        url = re.search(f'href="({url}[^"]+)"', page)[1].replace("&amp;", "&")
    responses = [visitor.visit(method, url, query) for method in route.declared or ["GET"]]
    if not route.declared and responses[0].status_code == 405:
        responses = [visitor.visit("POST", url, query)]
    for response in responses:
        # Requests have no body, so some end in a complaint about that.
        assert response.status_code in {200, 201, 202, 204, 302, 400, 409, 415}, response.said
        assert not to_sign_in(response), response.said
        assert not forbidden(response), response.said
    return responses[0]


def test_every_route_states_the_rule_that_is_meant():
    assert [(it, it.rule) for it in routes() if it.rule != rule(it)] == []
    assert {shape(it) for it in routes()} >= FOR_ANYONE | FOR_ANNOTATORS | FOR_ADMINS


def test_the_walk_fails_on_a_parameter_that_it_does_not_know():
    with pytest.raises(AssertionError, match="cannot fill in <pk>"):
        Route("/secrets/<int:pk>/", Role.ANALYST, None).url({})


def test_a_stranger_can_only_sign_in_or_follow_a_secret_link(theirs, records):
    stranger = Visitor()
    for route in having(*Role):
        assert_refused(stranger, route.url(theirs.ids), to_sign_in)
    wrong = {kind: theirs.ids[kind][::-1] for kind in BY_SECRET}
    for route in having(PUBLIC):
        if shape(route) == "/work/*/":
            assert_refused(stranger, route.url(theirs.ids), to_sign_in)
        else:
            arrival(stranger, route, theirs.ids)
        if route.kinds:
            # An answer without a body is refused before its key is looked up.
            unknown = {400, 404, 405} if "answers" in route.pattern else {404, 405}
            methods = set(METHODS) - {"OPTIONS"}
            assert_refused(
                stranger, route.url(wrong), lambda it, ok=unknown: it.status_code in ok, methods
            )


def test_an_annotator_reaches_only_their_own_pages(annotator, theirs, records):
    visitor = Visitor(annotator)
    for route in having(Role.ANALYST, Role.ADMIN):
        assert_refused(visitor, route.url(theirs.ids), forbidden, route.tried)
    for route in having(Role.ANNOTATOR):
        arrival(visitor, route, theirs.ids)
    assert_refused(visitor, f"/work/{theirs.ids['batch']}/", missing)


def test_a_limited_analyst_reaches_all_of_their_own_and_it_shows_nothing_of_others(own, theirs):
    sources.join_domains(running_campaign(name=f"With {THEIRS}"), [own.domain, theirs.domain])
    lent = {f"Said at {THEIRS}.": gathering.lent(theirs.domain, "Approved in the editor")}
    ids = own.ids | {"model": model_version(own.domain, 2, lent).pk}
    visitor = Visitor(own.owner)
    for route in having(PUBLIC, Role.ANNOTATOR, Role.ANALYST):
        if route.pattern == "/domains/new/":
            assert_refused(visitor, route.url(ids), forbidden)
        elif route.pattern == "/api/v1/domains/":
            assert_refused(visitor, route.url(ids), forbidden, ["POST"])
            assert THEIRS not in visitor.visit("GET", route.url(ids)).body
        elif route.pattern != "/api/v1/schema/":
            response = arrival(visitor, route, ids)
            assert THEIRS.lower() not in response.body.lower(), response.said


def test_a_limited_analyst_finds_nothing_by_other_peoples_ids(own, theirs, records):
    visitor = Visitor(own.owner)
    for route in having(Role.ANNOTATOR, Role.ANALYST):
        if route.kinds:
            # OPTIONS describes an endpoint, and looks only for its domain or campaign.
            inner = set(METHODS) - {"OPTIONS"} if route.declared else METHODS
            outer = inner if route.kinds == ["token"] else METHODS
            assert_refused(visitor, route.url(theirs.ids), missing, outer)
        # One's own domain or campaign, and in it somebody else's object.
        for kind in route.kinds[1:]:
            assert_refused(visitor, route.url(own.ids | {kind: theirs.ids[kind]}), missing, inner)
    for route in having(Role.ADMIN):
        assert_refused(visitor, route.url(own.ids), forbidden, route.tried)
    assert_refused(visitor, f"/work/{theirs.ids['batch']}/", missing)


@pytest.mark.parametrize("role", [Role.ANALYST, Role.ADMIN])
def test_the_same_ids_open_for_those_who_see_every_domain(role, request, theirs, records):
    user = request.getfixturevalue(role.value)
    visitor = Visitor(user)
    for route in having(Role.ANNOTATOR, Role.ANALYST, Role.ADMIN):
        if rule(route) == Role.ADMIN and role != Role.ADMIN:
            assert_refused(visitor, route.url(theirs.ids), forbidden, route.tried)
        elif "token" in route.kinds:
            assert_refused(visitor, route.url(theirs.ids), missing, ["POST", "DELETE"])
        elif not route.in_admin and route.pattern != "/api/v1/schema/":
            arrival(visitor, route, theirs.ids)
    assert_refused(visitor, f"/work/{theirs.ids['batch']}/", missing)


def test_an_admin_reads_every_record_and_changes_only_accounts(admin, theirs, records):
    visitor, refused = Visitor(admin), set()
    for route in (it for it in routes() if it.in_admin):
        response = visitor.visit("GET", route.url(theirs.ids))
        if response.status_code not in {200, 301, 302}:
            refused.add(shape(route))
    # These want a query string, a POST, and a model with `get_absolute_url`.
    refused -= {"/admin/autocomplete/", "/admin/logout/", "/admin/r/*/*/"}
    changes = {shape(it) for it in routes() if re.match("/admin/.*/(add|delete)/$", it.pattern)}
    assert refused <= changes
    assert {it.split("/")[2] for it in changes - refused} == {"accounts", "axes"}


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
