from contextlib import suppress

import numpy as np
import pytest
from django.apps import apps
from django.core.cache import caches
from django.db import connection

from annotation.models import Campaign, Entrance
from mining.errors import ConflictError, InputError
from mining.models import Domain, Job, Review, Sentence, VectorShard
from mining.services import bundles, cascade, deleting, domains, files, jobs
from mining.services.vectors import VectorCache
from tests import furnished
from tests.analysed import analysed_domain
from tests.annotators import answer, at_work, running_campaign
from tests.conftest import signed_in
from tests.matched import FRIENDLY, run

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def own_files(settings, tmp_path):
    settings.MEDIA_ROOT, settings.SCORES_DIR = tmp_path / "files", tmp_path / "scores"
    settings.SCORES_DIR.mkdir()


def test_every_table_and_file_is_as_it_was_before_the_domain(settings):
    user, _ = furnished.owner(), bundles.shipped("fast")
    before = furnished.rows(), furnished.stored()
    domain = furnished.furnish_domain(user)
    own = [it for app in ("mining", "annotation") for it in apps.get_app_config(app).get_models()]
    # An entrance names no domain and no campaign.
    furnished.fill(it for it in own if it is not Entrance)
    (scores := settings.SCORES_DIR / "pairs.sqlite3").touch()
    caches["answers"].set("preview", FRIENDLY)
    assert deleting.delete(domain)
    assert (furnished.rows(), furnished.stored()) == before
    assert "preview" not in caches["answers"]
    assert not scores.exists()


def test_the_vectors_that_another_domain_uses_stay_and_it_loses_nothing(matched):
    bars = domains.create("Bars")
    business = bars.businesses.create(key="Tap", name="Tap")
    business.reviews.create(key="1", stars=5, text=f"{FRIENDLY} The beer was cold.")
    bars = run(bars, key_points=[(FRIENDLY, "positive")])
    digests = np.array(Sentence.objects.filter(review__business=business).values_list("digest"))[
        :, 0
    ]

    def vectors():
        return VectorCache(bundles.load(bars.bundle)).get(["", ""], digests).vectors.tolist()

    before, arrays = vectors(), files.names(bars.analysis.opinions)
    job = bars.jobs.create(kind=Job.Kind.ANALYSE, status=Job.Status.RUNNING)
    assert not deleting.delete(matched)
    assert (Review.objects.count(), deleting.resume()) == (1, 0)
    job.delete()
    assert deleting.resume() == 1
    held = [np.load(files.local(str(it.digests))) for it in VectorShard.objects.all()]
    assert sorted(np.concatenate(held)) == sorted(digests)
    assert (vectors(), files.names("opinions")) == (before, arrays)
    assert len(files.names("vectors")) == 2 * len(held)


def campaign_on(*places):
    campaign = running_campaign(len(places), judgments_per_item=1, hourly_rate=10)
    campaign.domains.add(*places)
    for item, domain in zip(campaign.items.filter(role="regular"), places, strict=True):
        campaign.items.filter(pk=item.pk).update(domain=domain)
    answer(key := at_work(campaign, "simulated"))
    Campaign.objects.filter(pk=campaign.pk).update(state="paused")
    return campaign, key


def test_the_page_the_api_and_the_admin_agree_on_what_goes_and_stays(hotels, admin, api):
    bars = domains.create("Bars")
    campaign_on(hotels)
    shared, _ = campaign_on(hotels, bars)
    bars.label_sets.create(size=1, sandbox=False, rows=[], sources=[{"name": "Hotels: Trial"}])
    plan = api.get("/api/v1/domains/hotels/deletion/").json()
    counts = {it["kind"]: it["count"] for it in plan["removes"]}
    assert counts == {"reviews": 7, "key_point_sets": 1, "analyses": 1} | {
        "campaigns": 1,
        "shared_items": 1,
        "judgments": 2,
    }
    assert [it["kind"] for it in plan["keeps"]] == ["label_sets", "shared_campaigns"]
    client = signed_in(admin)
    page = client.get("/domains/hotels/delete/").text
    assert all(it["text"] in page for it in plan["removes"] + plan["keeps"])
    assert "/domains/hotels/delete/" in client.get(f"/admin/mining/domain/{hotels.pk}/change/").text

    assert api.delete("/api/v1/domains/hotels/").status_code == 204
    assert list(Campaign.with_deleted.filter(stale=True)) == [shared]
    assert [it.item.domain for it in shared.judgments.all()] == [bars]
    assert shared.participants.get().batches.get().done == 2


def test_a_running_campaign_stops_it(hotels, analyst_client):
    running_campaign().domains.add(hotels)
    assert "running campaign" in analyst_client.get("/domains/hotels/delete/").text
    with pytest.raises(InputError, match="Pause or close"):
        deleting.delete(hotels)
    assert Domain.objects.get().analysis


def test_a_large_domain_vanishes_at_once_and_its_removal_survives_being_killed_anywhere(
    admin, client, monkeypatch
):
    other = analysed_domain("Bars")
    before = furnished.rows()
    hotels = analysed_domain()
    campaign, key = campaign_on(hotels)
    link = hotels.shared_links.create(report="summary", title="Shared")
    monkeypatch.setattr(deleting, "REVIEWS_AT_ONCE", 3)
    monkeypatch.setattr(cascade, "_FIRST_STEP_ROWS", 2)
    assert not deleting.delete(hotels)

    client.force_login(admin, "django.contrib.auth.backends.ModelBackend")
    gone = ["/domains/hotels/", f"/campaigns/{campaign.pk}/", f"/join/{campaign.key}/"]
    for url in (*gone, f"/work/{key}/", f"/shared/{link.key}/"):
        assert client.get(url).status_code == 404, url
    assert list(Domain.objects.all()) == [other]
    domains.create("Hotels").delete()

    steps, lives = [], []

    def die_after_one_step(execute, sql, *rest):
        if not sql.startswith("DELETE"):
            return execute(sql, *rest)
        if len(steps) == len(lives):
            raise KeyboardInterrupt
        result = execute(sql, *rest)
        steps.append(rest[-1]["cursor"].rowcount)
        return result

    while Domain.with_deleted.count() > 1:
        lives.append(None)
        with suppress(KeyboardInterrupt), connection.execute_wrapper(die_after_one_step):
            deleting.resume()
        connection.check_constraints()
    assert (len(lives) > 20, max(steps)) == (True, 2)
    after = furnished.rows()
    own = [table for table in before if table.startswith(("mining", "annotation"))]
    assert [after[table] for table in own] == [before[table] for table in own]


@pytest.fixture
def hidden(hotels, monkeypatch):
    """Deleted, with its rows left to a worker."""
    monkeypatch.setattr(deleting, "REVIEWS_AT_ONCE", 3)
    assert not deleting.delete(hotels)
    return hotels


def test_whoever_still_holds_a_deleted_domain_can_start_no_job_on_it(hidden):
    with pytest.raises(ConflictError, match="“Hotels” has been deleted"):
        jobs.run_here(Job.Kind.IMPORT, hidden, {}, lambda *_: {})
    with pytest.raises(ConflictError, match="“Hotels” has been deleted"):
        jobs.start(Job.Kind.ANALYSE, hidden, {})
    assert not Job.objects.exists()


def test_the_admin_shows_no_rows_that_wait_to_be_removed(hidden, admin):
    bars, client = analysed_domain("Bars"), signed_in(admin)
    for model in ("business", "keypointset", "analysis"):
        listed = client.get(f"/admin/mining/{model}/").context["cl"].result_list
        assert {it.domain for it in listed} == {bars}
