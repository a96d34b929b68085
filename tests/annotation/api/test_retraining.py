import pytest
from rest_framework.test import APIClient

from tests.labelled import empty_domain, with_match_labels, with_quality_labels, work_off

MODELS = "/api/v1/domains/inns/models/"


@pytest.fixture
def admin_api(admin):
    client = APIClient()
    client.force_authenticate(admin)
    client.force_login(admin, "django.contrib.auth.backends.ModelBackend")
    return client


def test_each_half_runs_alone_and_a_version_can_be_read_and_rolled_back(api, admin_api, matched):
    with_quality_labels(empty_domain("Cafes"))
    assert "Still missing" in api.get(f"{MODELS}labels/").json()["missing"]
    assert api.get(f"{MODELS}labels/?borrow=cafes").json()["sources"][0]["random"] == 86
    asked, analysis = {"borrow": ["cafes"], "remine": False, "trainer": "head"}, matched.analysis
    assert api.post(f"{MODELS}retrain/", asked, format="json").status_code == 403
    job = admin_api.post(f"{MODELS}retrain/", asked, format="json").json()["id"]
    work_off(matched)
    done = api.get(f"/api/v1/domains/inns/jobs/{job}/").json()
    version = f"{MODELS}{done['result']['version']}/"
    assert done["log"]
    assert done["losses"]
    assert api.get(MODELS).json()["results"] == [api.get(version).json()]
    assert matched.analysis == analysis

    assert api.post(f"{MODELS}remine/").status_code == 202
    work_off(matched)
    assert matched.bundle == matched.model_versions.get().bundle
    rolled = admin_api.post(f"{version}rollback/", {"remine": False}, format="json")
    assert rolled.json() == {"active": None, "job": None}
    assert admin_api.post(f"{version}rollback/").status_code == 409
    again = admin_api.post(f"{version}activate/").json()
    assert (again["active"]["number"], again["job"]["kind"]) == (1, "analyse")


def test_a_form_that_does_not_mention_mining_still_mines(admin_api):
    with_quality_labels(domain := empty_domain())
    admin_api.post(f"{MODELS}retrain/", {"trainer": "head"})
    assert domain.jobs.get().params["options"]["remine"]


@pytest.mark.parametrize("body", [{}, {"epoch": 1}, {"trainer": "x"}, {"borrow": [None]}])
def test_a_retraining_that_cannot_be_done_is_refused_at_once(admin_api, body):
    domain = empty_domain()
    assert admin_api.post(f"{MODELS}retrain/", body, format="json").status_code == 400
    assert not domain.jobs.exists()


def test_a_precision_is_answered_with_a_threshold_and_its_cost(api, matched):
    with_match_labels(matched)
    answer = api.get(f"{MODELS}precision/?precision=0.9").json()
    assert answer["then"]["precision"] >= 0.9
    assert answer["cost"] == answer["now"]["coverage"] - answer["then"]["coverage"]
    assert api.get(f"{MODELS}precision/?precision=90").status_code == 400
