import re
from datetime import date
from html import unescape

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from pytest_django.asserts import assertContains, assertNotContains

from mining.services.reports import catalogue
from tests.analysed import DIRTY, FRIENDLY, analysed_domain, business_id, key_point_id
from tests.reported import RUDE, Kind, Said, add, reported_domain, some

TAG = "<blink>"


def reviews(*businesses):
    return [
        it
        for name in businesses
        for year in (2023, 2024)
        for point in (DIRTY, FRIENDLY, RUDE)
        for it in some(name, 3, 5, point, day=date(year, 12, 1), trip=TAG)
    ]


@pytest.fixture
def domain(db):
    others = [Said(TAG, kind=Kind.BARE), Said(TAG, kind=Kind.FOREIGN)]
    return reported_domain([*reviews(TAG, "Other Inn"), *others], {TAG: TAG})


def addresses(domain):
    side = f"side=business:{domain.businesses.order_by('pk').first().pk}"
    return [f"/domains/{domain.slug}/reports/{name}/?{side}" for name in catalogue.REPORTS]


def links(page, kind):
    return [unescape(it) for it in re.findall(f'<a class="{kind}" href="([^"]+)"', page.text)]


def test_users_text_stays_text_and_the_base_is_shown_in_every_report(analyst_client, domain):
    for url in addresses(domain):
        page = analyst_client.get(url)
        assertNotContains(page, TAG)
        for text in ("&lt;blink&gt;", "1 bare verdict", "1 not in English"):
            assertContains(page, text)


def test_no_report_makes_more_queries_for_more_data(analyst_client, domain):
    def queries():
        analyst_client.get("/domains/hotels/")
        with CaptureQueriesContext(connection) as made:
            assert {analyst_client.get(url).status_code for url in addresses(domain)} == {200}
        return len(made)

    few = queries()
    add(domain, reviews(*"ABCDEFGH"))
    assert queries() == few


@pytest.mark.parametrize(
    "query", ["stars=1", "from=9999-12-31", "to=0001-01-01", "from=0001-01-01"]
)
def test_filters_at_their_limits_still_give_a_page(analyst_client, domain, query):
    for url in [*addresses(domain), "/domains/hotels/?", "/domains/hotels/businesses/?"]:
        assertContains(analyst_client.get(f"{url}&{query}"), "Clear filters")


def test_a_set_without_key_points_has_empty_reports(analyst_client):
    domain = analysed_domain(businesses={"A": [(5, "Hi.")], "B": [(1, "Oh.")]}, key_points={})
    assert [analyst_client.get(url).status_code for url in addresses(domain)] == [404] + [200] * 6


def test_a_filter_that_cannot_be_read_is_named_and_not_applied(analyst_client, domain):
    page = analyst_client.get("/domains/hotels/?from=May&stars=3")
    assertContains(page, "“from” takes a date")
    assertContains(page, "Stars: 3")
    refused = analyst_client.get("/domains/hotels/reports/summary.csv?from=May")
    assertContains(refused, "“from” takes a date", status_code=400)


def test_coverage_and_mean_stars_lead_to_the_reviews_that_they_count(analyst_client, domain):
    add(domain, [Said(TAG, stars=None)])
    own = business_id(domain, TAG)

    def counts(path):
        page = analyst_client.get(f"/domains/hotels/{path}").text
        found = re.findall(r'href="([^"]+show=(matched|rated))"', page)
        return {
            (show, analyst_client.get(unescape(url)).context["page"].paginator.count)
            for url, show in found
        }

    assert counts("") == {("matched", 36)}
    for path in (f"businesses/{own}/", "businesses/?search=blink"):
        assert counts(path) == {("matched", 18), ("rated", 31)}


def test_a_list_of_several_key_points_says_what_each_sentence_counts_for(analyst_client, domain):
    url, named = "/domains/hotels/sentences/", f"Counts for “<bdi>{DIRTY}</bdi>”"
    assertContains(analyst_client.get(url), named)
    assertNotContains(analyst_client.get(url, {"key_point": key_point_id(domain, DIRTY)}), named)


def test_a_link_opens_its_own_sentences_and_no_others_until_it_is_revoked(analyst_client, domain):
    own, other = (f"business={business_id(domain, it)}" for it in (TAG, "Other Inn"))
    analyst_client.post("/domains/hotels/links/", {"report": "summary", "query": own})
    link, stranger = domain.shared_links.get(), Client()
    url = f"/shared/{link.key}/"
    page = stranger.get(f"{url}?{other}")
    assertNotContains(page, "Other Inn")
    assertNotContains(page, "/domains/")
    assert "no-store" in page["Cache-Control"]
    sentences = links(page, "share")[0]
    assertContains(stranger.get(sentences), "6 of 31 reviews")
    edited = sentences.replace(own.replace("=", "%3D"), other.replace("=", "%3D"))
    assert stranger.get(edited).status_code == 404
    assert stranger.get(f"{url}report.csv").status_code == 200

    analyst_client.post(f"/domains/hotels/links/{link.pk}/revoke/")
    assert {stranger.get(it).status_code for it in (url, sentences, f"{url}report.csv")} == {404}


def test_the_api_gives_each_figure_with_the_way_to_its_sentences(api, domain):
    url = "/api/v1/domains/hotels/"
    query = f"key_point={key_point_id(domain, DIRTY)}&from=2024-01-01"
    report = api.get(f"{url}reports/ranking/?{query}").json()
    first = report["tables"]["ranking"][0]
    assert api.get(f"{url}sentences/?{first['sentences']}").json()["count"] == first["reviews"] == 3
    assert api.get(f"{url}summary/?from=2024-01-01&bare=out").json()["reviews"] == 30
    assert api.get(f"{url}reports/ranking.csv", HTTP_ACCEPT="text/csv").status_code == 200
    assert api.get(f"{url}reports/ranking.zip").status_code == 404
    assert api.post(f"{url}links/", {"report": "compare"}).status_code == 400

    link = api.post(f"{url}links/", {"report": "ranking", "query": query}).json()
    assertContains(Client().get(link["url"]), "3 of 15")
    assert api.delete(f"{url}links/{link['id']}/").status_code == 204
    assert api.get(f"{url}links/").json()["results"][0]["revoked"]
