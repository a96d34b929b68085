from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains, assertRedirects

from mining.models import Domain, Review
from tests.analysed import FRIENDLY


def test_an_empty_list_says_how_to_begin(analyst_client):
    assertContains(analyst_client.get("/"), "Start with a domain")


def test_a_new_domain_opens_on_its_first_step(analyst_client):
    sent = {"name": "Ξενοδοχεία", "sandbox": "on"}
    page = analyst_client.post("/domains/new/", sent, follow=True)
    for text in ("Ξενοδοχεία", "Import reviews", "Sandbox"):
        assertContains(page, text)


def test_a_name_in_use_is_explained_at_its_field(analyst_client, hotels):
    page = analyst_client.post("/domains/new/", {"name": "Hotels"})
    assert list(page.context["form"].errors) == ["name"]
    assert Domain.objects.count() == 1


def test_the_overview_says_where_its_results_came_from(analyst_client, hotels):
    hotels.key_point_sets.update(notes=["Few negative reviews."])
    hotels.analyses.update(notes=["No stars."])
    page = analyst_client.get("/domains/hotels/")
    for text in ("Few negative reviews.", "No stars.", "Version 1, mined", "0.625", "bbbbbbbb"):
        assertContains(page, text)
    assertNotContains(page, "have changed")


def test_the_overview_says_when_reviews_have_changed(analyst_client, hotels):
    Domain.objects.update(reviews_changed=timezone.now())
    assertContains(analyst_client.get("/domains/hotels/"), "have changed since the last analysis")


def test_deleting_first_says_what_goes(analyst_client, hotels):
    assertContains(analyst_client.get("/domains/hotels/delete/"), "7 reviews of 3 businesses")
    assert Domain.objects.exists()
    assertRedirects(analyst_client.post("/domains/hotels/delete/"), "/")
    assert not Review.objects.exists()


def test_an_export_streams_as_an_attachment(analyst_client, hotels):
    response = analyst_client.get("/domains/hotels/exports/summary.csv")
    assert response["Content-Disposition"] == 'attachment; filename="hotels-summary.csv"'
    assert FRIENDLY in response.getvalue().decode()


def test_an_unknown_export_is_not_found(analyst_client, hotels):
    page = analyst_client.get("/domains/hotels/exports/other.csv")
    assertContains(page, "Page not found", status_code=404)
