"""With the real teacher, on invented reviews."""

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from mining.models import Job
from mining.neural import adapting
from mining.services import bundles, jobs, versions
from mining.services.adapting import job
from tests.checkpoints import ASPECTS, BLAME, PRAISE, said
from tests.conftest import signed_in
from tests.labelled import empty_domain, with_match_labels
from tests.matched import run

KEY_POINTS = [
    (f"The {aspect} was {word}.", polarity)
    for aspect in ASPECTS
    for word, polarity in (("great", "positive"), ("awful", "negative"))
]


@pytest.fixture
def domain(db, monkeypatch):
    # These sentences are too plain to have near misses, so clear misses must serve.
    monkeypatch.setattr(adapting, "LOWEST", -np.inf)
    domain = empty_domain()
    business = domain.businesses.create(key="Inn", name="Inn")
    for number, text in enumerate(said(PRAISE + BLAME)):
        business.reviews.create(key=str(number), text=text)
    return run(domain, key_points=KEY_POINTS)


def spoilt(domain):
    """Put a matcher to use that any sound one beats: it finds a match by chance."""
    weights = bundles.weights_of(domain.bundle, "match")
    last = weights["sentence.output.weight"].copy()
    last[-1] = np.random.default_rng(0).normal(0, 50, last.shape[1])
    head = domain.bundle.manifest["heads"]["match"]
    bundle = bundles.derive(
        domain.bundle, "match", head, weights | {"sentence.output.weight": last}
    )
    versions.activate(version := versions.record(domain, "match", "teacher", bundle=bundle))
    return version


def test_a_better_matcher_is_used_without_labels_and_can_be_rolled_back(domain, admin, capsys):
    before, points = spoilt(domain), domain.analysis.key_point_set
    call_command("adapt", "--domain", "Inns", verbosity=0)
    assert "the teacher decided: better" in capsys.readouterr().out
    domain.refresh_from_db()
    version = versions.active(domain, "match")
    assert (version.replaced, version.labels, version.metrics) == (before, None, {})
    assert (domain.analysis.bundle, domain.analysis.key_point_set) == (version.bundle, points)
    assert domain.analysis.threshold == before.bundle.manifest["heads"]["match"]["threshold"]
    page = signed_in(admin).get(f"/domains/inns/models/{version.pk}/")
    assert "The teacher decided" in page.text

    call_command("adapt", "--domain", "Inns", verbosity=0)
    assert "version 3 is not in use" in capsys.readouterr().out
    assert versions.roll_back(version) == before


def test_labels_decide_where_there_are_enough_but_train_nothing(domain, admin):
    with_match_labels(domain)
    spoilt(domain)
    client = signed_in(admin)
    assert "Your 128 match labels will decide" in client.get("/domains/inns/models/adapt/").text
    client.post("/domains/inns/models/adapt/", {"pairs": 1000})
    result = jobs.run(jobs.claim(domain.jobs.active().get().pk), job.run_job)
    version = versions.get(domain, result["version"])
    found = version.evaluation
    assert (found["decided_by"], found["verdict"], version.labels) == ("labels", "better", None)
    assert found["precision_after"] >= found["precision_before"]
    assert version.active
    assert "analysis" not in result
    assert "Your labels decided" in client.get(f"/domains/inns/models/{version.pk}/").text


def test_too_few_reviews_are_refused_and_leave_no_version(matched):
    with pytest.raises(CommandError, match="too few reviews"):
        call_command("adapt", "--domain", "Inns", verbosity=0)
    assert not matched.model_versions.exists()


def test_the_api_and_the_admin_queue_one_job_and_refuse_what_cannot_be_done(hotels, admin, api):
    client, url = signed_in(admin), f"/api/v1/domains/{hotels.slug}/models/adapt/"
    assert api.post(url).status_code == 403
    for bad in ({"pairs": 5}, {"pairs": 10**9}, {"seed": -1}, {"epochs": 1}):
        assert client.post(url, bad).status_code == 400
    assert (
        "Analyse this domain first"
        in client.post(url.replace(hotels.slug, empty_domain().slug)).text
    )
    assert client.post(url).status_code == 202
    client.post("/admin/mining/domain/", {"action": "adapt", "_selected_action": hotels.pk})
    assert Job.objects.filter(kind="adapt").count() == 1
