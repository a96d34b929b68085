"""Limited analysts: ids that are not in the path, shared campaigns, and setting the limit."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.services import campaigns, sources
from annotation.services.editor import review
from annotation.services.retraining import gathering
from kpa_server.accounts.models import User
from mining.models import Domain
from tests.annotators import running_campaign
from tests.conftest import PASSWORD, signed_in
from tests.kpa_server.estates import estate, model_version
from tests.kpa_server.walking import Visitor

THEIRS = "Zanzibar"
PAGE, API = "/domains/hotels/", "/api/v1/domains/hotels/"
NEW = {"name": "New", "task": "match", "preset": "team"}


@pytest.fixture
def theirs(db):
    return estate(THEIRS, version=7)


@pytest.fixture
def own(theirs):
    return estate("Hotels")


def choices(own, ids):
    """Requests that choose a domain, or a key point set of any domain."""
    extend = f"/campaigns/{own['campaign']}/extend/"
    sets = {"key_point_sets": [ids["key_point_set"]]}
    for url, more in (("/campaigns/new/", NEW), (extend, {})):
        yield "POST", url, more | {"domains": [ids["domain_id"]]}
        yield "POST", url, more | sets
    for url, more in (("/api/v1/campaigns/", NEW), (f"/api/v1{extend}", {})):
        yield "POST", url, more | {"domains": [ids["domain"]]}
        yield "POST", url, more | sets
    yield "GET", f"{API}models/labels/", {"borrow": ids["domain"]}
    yield "GET", f"{PAGE}versions/compare/", {"old": own["version"], "new": ids["version"]}
    ruling = {"item": ids["item"], "value": "correct"}
    yield "POST", f"/campaigns/{own['campaign']}/labels/", ruling
    for root in (PAGE, API):
        yield "GET", f"{root}sentences/", {"key_point": ids["key_point"]}
        yield "GET", f"{root}reports/ranking/", {"key_point": ids["key_point"]}
    yield "GET", f"{API}summary/", {"business": ids["business"]}


def parts(own, ids):
    """Requests that name something inside one domain, campaign or batch."""
    draft, other = f"drafts/{own['draft']}/", ids["other_business"]
    for name in ("sentence", "key_point"):
        mark = {it: (ids if it == name else own)[it] for it in ("sentence", "key_point")}
        yield "POST", f"{API}overrides/", mark | {"correct": False}
        yield "POST", f"{PAGE}corrections/new/", mark
    yield "POST", f"{API}regions/", {"businesses": [other], "region": "North"}
    yield "POST", f"{PAGE}directory/", {"business": [other], "region": "North"}
    yield "POST", f"{API}directory/{own['business']}/merge/", {"businesses": [other]}
    edit = {"action": "polarity", "ids": [ids["key_point"]], "revision": 0}
    yield "POST", f"{API}{draft}edits/", edit
    yield "POST", f"{API}{draft}comments/", {"key_point": ids["key_point"], "note": "Why?"}
    yield "PATCH", f"{API}imports/{own['import']}/preview/", {"file": ids["upload"], "scale": 10}
    side = f"side=business:{other}"
    yield "POST", f"{API}links/", {"report": "compare", "query": side}
    answer = {"id": ids["lease"], "answers": {"match": "yes"}}
    yield "POST", f"/api/v1/work/{own['batch']}/answers/", answer


def test_anothers_id_in_a_query_a_form_or_a_body_is_a_404(own, theirs):
    visitor = Visitor(own.owner)
    for request in choices(own.ids, own.ids):
        control = visitor.visit(*request)
        assert control.status_code in {200, 201, 302}, (control.said, request)
    for request in choices(own.ids, theirs.ids):
        response = visitor.visit(*request)
        assert (response.status_code, response.wrote) == (404, []), request
        assert THEIRS not in response.body


def test_anothers_part_of_a_domain_is_refused_as_one_that_does_not_exist(own, theirs):
    visitor, nobodys = Visitor(own.owner), dict.fromkeys(own.ids, 999_999)
    kinds = (parts(own.ids, ids) for ids in (own.ids, theirs.ids, nobodys))
    for requests in zip(*kinds, strict=True):
        control, response, unknown = (visitor.visit(*request) for request in requests)
        assert control.wrote, control.said
        assert (response.status_code, response.wrote) == (unknown.status_code, []), response.said
        assert THEIRS not in response.body


def test_a_filter_on_anothers_business_shows_nothing_of_it(own, theirs):
    visitor, other = Visitor(own.owner), theirs.ids["business"]
    for query in ({"business": other}, {"not_business": other}, {"side": f"business:{other}"}):
        for url in (PAGE, f"{PAGE}reports/compare/", f"{API}reports/summary/", f"{API}businesses/"):
            assert THEIRS not in visitor.visit("GET", url, query).body


def test_lists_and_choices_hold_only_their_own(own, theirs, analyst):
    lists = [
        "/",
        "/campaigns/",
        "/campaigns/new/",
        f"/campaigns/{own.campaign.pk}/extend/",
        "/work/",
    ]
    limited, free = Visitor(own.owner), Visitor(analyst)
    for url in (*lists, "/api/v1/domains/", "/api/v1/campaigns/"):
        pages = [visitor.visit("GET", url).body for visitor in (limited, free)]
        assert [("Hotels" in it, THEIRS in it) for it in pages] == [(True, False), (True, True)]


def test_a_campaign_needs_all_of_its_domains_or_else_to_be_their_own(own, theirs, analyst):
    both = running_campaign()
    sources.join_domains(both, [own.domain, theirs.domain])
    bare, anothers = (campaigns.create(it, "match", name="Bare") for it in (own.owner, analyst))
    assert [it in campaigns.of(own.owner) for it in (both, bare, anothers)] == [False, True, False]
    own.owner.domains.add(theirs.domain)
    assert both in campaigns.of(own.owner)
    sources.join_domains(bare, [Domain.objects.create(name="Bars", slug="bars")])
    assert bare not in campaigns.of(own.owner)


def test_borrowed_labels_are_counted_but_read_only_by_those_who_see_the_lender(own, theirs):
    lent = gathering.lent(theirs.domain, "Campaign “Secret”")
    version = model_version(own.domain, 2, {"Ours.": "Approved in the editor", "Lent.": lent})
    visitor, url = Visitor(own.owner), f"{API}models/{version.pk}/"

    def seen():
        names = [it["name"] for it in visitor.visit("GET", url).json()["labels"]["sources"]]
        file = visitor.visit("GET", f"{url}labels.csv").body
        return names, "Ours." in file, "Lent." in file

    assert seen() == (["Approved in the editor", "Other domains"], True, False)
    own.owner.domains.add(theirs.domain)
    assert seen() == (["Approved in the editor", lent], True, True)


def test_deleting_their_last_domain_leaves_them_none(own, theirs):
    client = signed_in(own.owner)
    own.domain.campaigns.update(state="closed")
    assert client.delete(API).status_code in {202, 204}
    assert "You have no domains yet" in client.get("/").text
    assert client.get("/api/v1/campaigns/").json()["count"] == 0
    assert client.get("/domains/zanzibar/").status_code == 404


def test_a_taken_name_is_refused_just_as_a_free_one(own):
    client = signed_in(own.owner)
    taken, free = (client.post("/api/v1/domains/", {"name": it}) for it in (THEIRS, "Bars"))
    assert (taken.status_code, taken.json()) == (403, free.json())
    assert "Ask an admin" in client.post("/domains/new/", {"name": THEIRS}).text


def test_an_analyst_is_alone_in_a_domain_that_no_other_sees(own, theirs):
    assert review.may_allow_solo(own.domain, own.owner)
    theirs.owner.domains.add(own.domain)
    assert not review.may_allow_solo(own.domain, own.owner)


def test_lists_make_no_more_queries_for_more_domains(own, theirs):
    client = signed_in(own.owner)

    def queries():
        with CaptureQueriesContext(connection) as made:
            for url in ("/", "/campaigns/", "/campaigns/new/", "/work/", "/api/v1/campaigns/"):
                client.get(url)
        return len(made)

    few = queries()
    own.owner.domains.add(theirs.domain)
    assert queries() == few


def test_an_admin_limits_an_analyst_by_ticking_domains_and_frees_them_again(admin, hotels):
    client, fields = signed_in(admin), {"username": "ana", "role": "analyst", "is_active": "on"}
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    client.post("/admin/accounts/user/add/", fields | passwords | {"domains": hotels.pk})
    added = User.objects.get(username="ana")
    assert (added.limited, list(added.domains.all())) == (True, [hotels])
    client.post(f"/admin/accounts/user/{added.pk}/change/", fields | {"domains": hotels.pk})
    added.refresh_from_db()
    assert (added.limited, list(added.domains.all())) == (False, [])
