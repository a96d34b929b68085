import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains, assertRedirects

from tests.analysed import (
    FRIENDLY,
    HOTELS,
    VIEW,
    analysed_domain,
    business_id,
    key_point_id,
    unanalysed_domain,
)


def addresses(domain, business="Harbour Inn", key_point=FRIENDLY):
    base = f"/domains/{domain.slug}/"
    one = f"{base}businesses/{business_id(domain, business)}/"
    pages = [
        "",
        f"key-points/{key_point_id(domain, key_point)}/",
        "unmatched/",
        "unmatched/reviews/",
    ]
    return ["/", f"{base}businesses/", *(scope + page for scope in (base, one) for page in pages)]


def test_a_summary_shows_each_share_with_its_count_and_base(analyst_client, hotels):
    page = analyst_client.get(reverse("business-detail", args=["hotels", business_id(hotels)]))
    for text in (FRIENDLY, "50.0%", "2 reviews", "% of 4 reviews", "3.5 stars", "Negative key"):
        assertContains(page, text)
    assertNotContains(page, VIEW)


def test_key_points_after_the_tenth_are_a_click_away(analyst_client):
    many = {f"Point {number}.": "positive" for number in range(1, 13)}
    analysed_domain(businesses={"Inn": [(5, "Hello.")]}, key_points=many)
    html = analyst_client.get("/domains/hotels/").text
    assert html.index("Point 10.") < html.index("2 more key points") < html.index("Point 11.")
    assert "no negative key points in this set" in html


def test_a_key_point_shows_its_sentences_within_their_reviews(analyst_client, hotels):
    url = reverse("key-point", args=["hotels", business_id(hotels), key_point_id(hotels)])
    page = analyst_client.get(url)
    assertContains(page, 'Café 🙂 nearby. <mark class="positive">Lovely staff.</mark> Loud at')
    for text in ("2 of 4 reviews", "4 of 5", "<span>May 2024"):
        assertContains(page, text)
    assertNotContains(page, "Warm welcome.")


def test_a_key_point_that_a_business_lacks_is_empty_not_missing(analyst_client, hotels):
    url = reverse("key-point", args=["hotels", business_id(hotels), key_point_id(hotels, VIEW)])
    assertContains(analyst_client.get(url), "No review makes this key point")


def test_what_matched_nothing_is_listed_by_sentence_and_by_review(analyst_client, hotels):
    negative = analyst_client.get("/domains/hotels/unmatched/?polarity=negative")
    assertContains(negative, "The lift was slow.")
    assertNotContains(negative, "Good sauna.")
    assertContains(analyst_client.get("/domains/hotels/unmatched/reviews/"), "3 of 7 reviews")


def test_paging_and_sorting_keep_the_search(analyst_client):
    analysed_domain(businesses={f"Inn {number}": [(5, "Hello.")] for number in range(30)})
    page = analyst_client.get("/domains/hotels/businesses/?search=inn&sort=name")
    assertContains(page, "?search=inn&amp;sort=name&amp;page=2")
    assertContains(page, "?search=inn&amp;sort=-name")


@pytest.mark.parametrize("query", ["page=99", "page=x", "sort=password"])
def test_a_mangled_link_still_opens_the_list(analyst_client, hotels, query):
    assertContains(analyst_client.get(f"/domains/hotels/businesses/?{query}"), "Harbour Inn")


def test_the_business_list_leads_to_the_overview_until_there_is_an_analysis(analyst_client):
    slug = unanalysed_domain().slug
    page = analyst_client.get(reverse("business-list", args=[slug]))
    assertRedirects(page, reverse("domain-detail", args=[slug]))


def test_users_text_stays_text_on_every_page(analyst_client):
    tag = "<blink>"
    reviews = [(5, (tag, tag, 0.9), tag), (1, (tag, "negative", 0.1))]
    domain = analysed_domain(tag, {tag: reviews}, {tag: "positive"})
    for url in addresses(domain, tag, tag):
        page = analyst_client.get(url)
        assertContains(page, "&lt;blink&gt;")
        assertNotContains(page, tag)


def test_no_page_makes_more_queries_for_more_data(analyst_client, hotels):
    def queries(url):
        with CaptureQueriesContext(connection) as made:
            assert analyst_client.get(url).status_code == 200
        return len(made)

    few = [queries(url) for url in addresses(hotels)]
    more = {name + suffix: rows * 5 for name, rows in HOTELS.items() for suffix in ("", " II")}
    assert [queries(url) for url in addresses(analysed_domain("Larger", more))] == few
