import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains, assertRedirects

from tests.analysed import unanalysed_domain

URL = "/domains/hotels/analyse/"


def with_list(content):
    return {"source": "file", "preset": "default", "file": SimpleUploadedFile("mine.csv", content)}


@pytest.mark.parametrize(("source", "mine"), [("mine", True), ("current", False)])
def test_the_form_queues_the_chosen_analysis(analyst_client, hotels, source, mine):
    page = analyst_client.post(URL, {"source": source, "preset": "paper"})
    assertRedirects(page, "/domains/hotels/")
    assert hotels.jobs.get().params == {"mine": mine, "preset": "paper"}


def test_after_new_reviews_the_form_suggests_keeping_the_key_points(analyst_client, hotels):
    hotels.reviews_changed = timezone.now()
    hotels.save()
    assert analyst_client.get(URL).context["form"]["source"].value() == "current"


def test_an_uploaded_list_goes_to_the_job(analyst_client, hotels):
    analyst_client.post(URL, with_list(b"key_point,polarity\nCosy bar.,positive\n"))
    assert hotels.jobs.get().params["key_points"] == [["Cosy bar.", "positive"]]


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", b"key_point,polarity\nBar.,maybe\n"])
def test_a_bad_list_is_explained_and_starts_nothing(analyst_client, hotels, content):
    page = analyst_client.post(URL, with_list(content))
    assert list(page.context["form"].errors) == ["file"]
    assert not hotels.jobs.exists()


def test_choosing_a_list_without_a_file_asks_for_one(analyst_client, hotels):
    page = analyst_client.post(URL, {"source": "file", "preset": "default"})
    assertContains(page, "Choose the file")


def test_a_domain_with_nothing_offers_no_rematch_and_asks_for_reviews(analyst_client):
    url = f"/domains/{unanalysed_domain().slug}/analyse/"
    page = analyst_client.post(url, {"source": "mine", "preset": "default"})
    assertContains(page, "Import some first")
    assertNotContains(page, "Keep the current")
