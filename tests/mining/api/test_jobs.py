from tests.analysed import unanalysed_domain

URL = "/api/v1/domains/hotels/jobs/"


def test_a_job_reports_its_progress(api, hotels):
    job = hotels.jobs.create(kind="analyse", status="running", stage="Matching", done=1, total=4)
    found = api.get(f"{URL}{job.pk}/").json()
    assert (found["stage"], found["percent"]) == ("Matching", 25)
    assert api.get(URL).json()["results"] == [found]


def test_a_queued_job_is_cancelled_at_once(api, hotels):
    job = hotels.jobs.create(kind="analyse")
    assert api.post(f"{URL}{job.pk}/cancel/").json()["status"] == "cancelled"


def test_a_job_is_not_reached_through_another_domain(api, hotels):
    job = unanalysed_domain().jobs.create(kind="analyse")
    assert api.post(f"{URL}{job.pk}/cancel/").status_code == 404
