import pytest
from pytest_django.asserts import assertContains

from tests.analysed import unanalysed_domain

HTMX = {"HX-Request": "true"}


@pytest.fixture
def job(hotels):
    return hotels.jobs.create(
        kind="analyse", status="running", stage="Matching", done=1, total=4, seconds_left=180
    )


def test_a_poll_shows_the_stage_and_the_time_left(analyst_client, job):
    page = analyst_client.get(f"/domains/hotels/jobs/{job.pk}/", headers=HTMX)
    for text in ("Matching", 'value="25"', "about 3 minutes left"):
        assertContains(page, text)


def test_a_poll_reloads_the_page_once_the_job_ends_and_a_failure_gives_its_reason(
    analyst_client, job
):
    job.status, job.error = "failed", "The disk is full."
    job.save()
    poll = analyst_client.get(f"/domains/hotels/jobs/{job.pk}/", headers=HTMX)
    assert poll["HX-Refresh"] == "true"
    page = analyst_client.get(f"/domains/hotels/jobs/{job.pk}/", follow=True)
    assertContains(page, "The disk is full.")


def test_the_domain_list_says_that_work_is_under_way(analyst_client, job):
    assertContains(analyst_client.get("/"), "Work is under way")


def test_cancelling_a_running_job_shows_that_it_is_stopping(analyst_client, job):
    url = f"/domains/hotels/jobs/{job.pk}/cancel/"
    assert analyst_client.get(url).status_code == 405
    assertContains(analyst_client.post(url, follow=True), "Stopping")


def test_a_job_is_not_reached_through_another_domain(analyst_client, job):
    url = f"/domains/{unanalysed_domain().slug}/jobs/{job.pk}/cancel/"
    assert analyst_client.post(url).status_code == 404
