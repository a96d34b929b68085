"""The pages, and the admin's actions."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from mining.models import Job
from mining.services import versions
from tests.conftest import signed_in
from tests.labelled import (
    QUALITY,
    empty_domain,
    retrained,
    with_match_labels,
    with_quality_labels,
    work_off,
)

MODELS = "/domains/inns/models/"


@pytest.fixture
def client(admin):
    return signed_in(admin)


def act(client, domains, action="retrain", **more):
    form = {"action": action, "_selected_action": [it.pk for it in domains]} | more
    return client.post("/admin/mining/domain/", form, follow=True).text


def test_the_admin_action_shows_the_labels_first_and_starts_one_job_for_each_ready_domain(client):
    ready, bare, trial = empty_domain(), empty_domain("Cafes"), empty_domain("Trial", sandbox=True)
    with_quality_labels(ready, name="<b>Crowd</b>")
    page = act(client, [ready, bare])
    assert "Campaign “&lt;b&gt;Crowd&lt;/b&gt;”" in page
    assert "Still missing: 10 more labelled good" in page
    assert "must be more than 0" in act(client, [ready], confirming=1, start=1, epochs=0)
    assert not Job.objects.exists()
    for _ in range(2):
        assert "Cafes: Retraining needs" in act(client, [ready, bare], confirming=1, start=1)
    assert (Job.objects.get().domain, Job.objects.get().kind) == (ready, "retrain")

    with_quality_labels(trial, name="Simulated", texts=[f"Room {n}" for n in range(9)])
    act(client, [ready, bare, trial], confirming=1, start=1, pooled="on")
    assert [it["name"] for it in bare.label_sets.get().sources] == ["Inns: Campaign “<b>Crowd</b>”"]


def test_mining_again_is_an_action_of_its_own(client, hotels):
    assert "Cafes: This domain has no reviews" in act(
        client, [hotels, empty_domain("Cafes")], "remine"
    )
    assert hotels.jobs.get().params["mine"]


def test_an_admin_retrains_from_the_domains_page_and_rolls_back_with_one_click(client, matched):
    with_quality_labels(matched)
    shipped = matched.bundle
    assert f'href="{MODELS}retrain/"' in client.get("/domains/inns/").text
    assert "Retrain on 86 labels" in client.get(f"{MODELS}retrain/").text
    client.post(f"{MODELS}retrain/", {"start": "", "trainer": "head", "remine": "on"})
    log = f"/domains/inns/jobs/{matched.jobs.get().pk}/log/"
    assert "Cancel</button>" in client.get(log).text
    work_off(matched)
    version = matched.model_versions.get()
    page = client.get(f"{MODELS}{version.pk}/").text
    assert "Better than the shipped model" in page
    assert page.count("<polyline") == 3
    page = client.get(log).text
    assert "is now in use" in page
    assert f'href="{MODELS}{version.pk}/"' in page
    assert len(client.get(f"{MODELS}{version.pk}/labels.csv").getvalue().splitlines()) == 87

    pages = [client.post(f"{MODELS}{version.pk}/rollback/", follow=True).text for _ in range(2)]
    assert "Rolled back to the shipped model" in pages[0]
    assert "nothing to roll back" in pages[1]
    work_off(matched)
    assert matched.bundle == shipped
    client.post(f"{MODELS}{version.pk}/activate/")
    assert versions.active(matched, QUALITY) == version


def test_an_analyst_reads_the_models_in_a_fixed_number_of_queries(analyst_client, matched):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            page = analyst_client.get(MODELS).text
        assert "The summaries were made with another model" in page
        assert "retrain/" not in page + analyst_client.get("/domains/inns/").text
        return len(captured)

    assert "Nothing has been retrained yet" in analyst_client.get(MODELS).text
    with_quality_labels(matched)
    retrained(matched)
    few = queries()
    retrained(matched)
    assert queries() == few


def test_an_analyst_asks_for_a_precision_and_an_admin_applies_it(analyst_client, client, matched):
    page = f"{MODELS}precision/"
    assert "Run a key point matching campaign" in analyst_client.get(page).text
    with_match_labels(matched)
    assert "60.0% precision takes a threshold of" in analyst_client.get(f"{page}?percent=60").text
    assert "less than or equal to 99" in analyst_client.get(f"{page}?percent=100").text
    assert analyst_client.post(page, {"percent": 60}).status_code == 403
    client.post(page, {"percent": 60})
    work_off(matched)
    version = matched.model_versions.get()
    assert f"{matched.analysis.threshold:.3f}" in client.get(f"{MODELS}{version.pk}/").text
