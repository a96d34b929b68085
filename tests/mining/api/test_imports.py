import pytest

from mining.models import Import, Job
from mining.services import domains
from tests.review_files import SAMPLES, live, upload, work_on

URL = "/api/v1/domains/inns/imports/"
UNCLEAR = "author,rating,text\nAnn,6,Hot\nBob,2,"


@pytest.fixture(autouse=True)
def domain(db):
    return domains.create("Inns")


def test_an_upload_is_previewed_answered_confirmed_and_undone(api, domain):
    url = f"{URL}{api.post(URL, {'files': upload(UNCLEAR)}).json()['id']}/"
    (shown,) = api.get(f"{url}preview/").json()
    assert (shown["ready"], shown["questions"][0]["option"]) == (False, "scale")
    assert "Set `scale`" in api.post(f"{url}confirm/").json()["detail"]

    (shown,) = api.patch(f"{url}preview/", {"scale": 10}, format="json").json()
    assert shown["businesses"] == [{"name": "reviews", "count": 1}]
    assert shown["samples"] == [{"business": "reviews", "stars": 3, "date": None, "text": "Hot"}]

    work_on(api.post(f"{url}confirm/").json()["job"])
    (record,) = api.get(URL).json()["results"]
    assert (record["status"], record["added"]) == ("done", 1)
    assert record["reports"][0]["skipped"] == [{"reason": "no text", "rows": 1, "first_rows": [2]}]
    assert domain.jobs.active().get().kind == Job.Kind.ANALYSE

    assert api.post(f"{url}undo/").json()["status"] == "undone"
    assert live(domain) == []


def test_one_request_can_import_yelps_pair_without_analysing(api, domain):
    files = [upload(path.read_bytes(), path.name) for path in SAMPLES.glob("yelp_*")]
    sent = {"files": files, "categories": "Hotels", "confirm": True, "analyse": False}
    work_on(api.post(URL, sent).json()["job"])
    assert live(domain, "business__name") == ["Juniper Inn"]
    assert not domain.jobs.active().exists()


def test_one_request_that_meets_a_question_leaves_nothing(api):
    assert api.post(URL, {"files": upload(UNCLEAR), "confirm": True}).status_code == 400
    assert not Import.objects.exists()


def test_a_draft_can_be_discarded_but_only_through_its_own_domain(api):
    domains.create("Bars")
    url = f"{URL}{api.post(URL, {'files': upload(UNCLEAR)}).json()['id']}/"
    assert api.delete(url.replace("inns", "bars")).status_code == 404
    assert api.delete(url).status_code == 204
    assert not Import.objects.exists()


def test_a_misspelt_option_is_refused_and_not_ignored(api):
    response = api.post(URL, {"files": upload(UNCLEAR), "category": "Hotels"})
    assert "categories" in response.json()["category"][0]
    response = api.post("/api/v1/domains/inns/analyses/", {"keypoints": []}, format="json")
    assert "key_points" in response.json()["keypoints"][0]
    assert not Import.objects.exists()
