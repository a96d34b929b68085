"""One analysis on two real workers."""

import re
from pathlib import Path

import numpy as np
import psutil
import pytest
from django.db import connection
from django.utils import timezone

from kpa_server import supervisor
from kpa_server.celery import app
from mining.models import Call, Domain, Job, Sentence, Shard, VectorShard
from mining.progress import silent
from mining.services import analysis, bundles, domains, files, jobs, key_points, sample, sentences
from mining.services.shards import helping, line, payloads, volunteering
from tests.processes import wait_for
from tests.review_files import bring

pytestmark = pytest.mark.django_db(transaction=True)

REVIEWS_PER_BATCH = 10
HOTELS = Path(sample.__file__).parents[1] / "sample" / "invented_hotels.csv"


@pytest.fixture(autouse=True)
def small_shards(settings, monkeypatch, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    monkeypatch.setattr(sentences, "REVIEWS_PER_BATCH", REVIEWS_PER_BATCH)
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.sharing_settings")
    monkeypatch.setenv("KPA_STORAGE_URL", str(settings.MEDIA_ROOT))
    monkeypatch.setenv("KPA_TEST_DATABASE_NAME", str(connection.settings_dict["NAME"]))
    monkeypatch.setenv("KPA_TEST_MARKS", str(tmp_path))
    monkeypatch.setenv("KPA_TEST_REVIEWS_PER_BATCH", str(REVIEWS_PER_BATCH))
    supervisor.declare_queues()
    app.control.purge()


def hotels(name):
    domain = domains.create(name)
    bring(domain, HOTELS.read_bytes())
    return domain


def result(domain):
    """All that was stored, in the order of its ids, which is what breaks ties on the pages."""
    it = Domain.objects.get(pk=domain.pk).analysis
    text = Sentence.text_in_sql("sentence")
    arrays = [name for name in files.names(it.opinions) if name.endswith((".sides", ".hits"))]
    shards = VectorShard.objects.order_by("pk").values_list("digests", "vectors")
    rows = {
        "matches": it.matches.values_list(text, "business__key", "wording__text", "score"),
        "saliences": it.saliences.values_list("business__key", "wording__text", "reviews"),
        "bases": it.summaries.values_list("business__key", "reviews", "matched_reviews"),
    }
    return {name: list(found.order_by("pk")) for name, found in rows.items()} | {
        "key points": [(p.text, p.polarity) for p in key_points.points(it.key_point_set)],
        "figures": (it.reviews, it.sentences, it.coverage, it.matches_per_review),
        "arrays": [hash(files.local(name).read_bytes()) for name in arrays],
        "vectors": [hash(files.local(name).read_bytes()) for pair in shards for name in pair],
    }


def nothing_is_left():
    return not (Call.objects.exists() or Shard.objects.exists() or files.names("shards"))


def test_two_workers_give_exactly_what_one_does_even_if_a_helper_dies_or_hangs(monkeypatch):
    alone = hotels("Alone")
    analysis.run_job(alone, {}, silent)
    expected = result(alone)
    assert len(expected["key points"]) > 10 < len(expected["vectors"])

    VectorShard.objects.all().delete()
    monkeypatch.setenv("KPA_TEST_HELPER_ENCODE", "SIGKILL")
    monkeypatch.setenv("KPA_TEST_HELPER_MATCH", "SIGSTOP")
    job = jobs.start(Job.Kind.ANALYSE, hotels("Helped"), {})
    with supervisor.running(["gpu", "gpu"]):
        job = wait_for(Job.objects.filter(pk=job.pk).exclude(finished=None).first)
    assert (job.status, job.attempts) == ("done", 1)
    shared = re.findall(r"to (\w+): [1-9]\d* by this process, 4 by", str(job.log))
    assert shared == ["encode", "match"]
    assert result(job.domain) == expected
    assert nothing_is_left()


def call_to(status, encoder=""):
    now, bundle = timezone.now(), bundles.shipped("fast")
    job = domains.create("Inns").jobs.create(kind="analyse", status=status, started=now)
    encoder = encoder or bundles.load(bundle).cache_key
    return job.calls.create(attempt=now, task="encode", bundle=bundle, encoder=encoder)


def test_a_worker_on_another_backend_takes_no_shard(caplog):
    helping.help_with(call_to("running", encoder="of a GPU"))
    assert not Shard.objects.exists()
    assert "another backend" in caplog.text


def test_a_helper_stops_when_its_worker_gets_a_job_and_when_its_job_is_cancelled():
    def helpers():
        return [it for it in psutil.Process().children() if "run_shards" in it.cmdline()]

    call, volunteer = call_to("running"), volunteering.Volunteer()
    volunteer.look()
    volunteer.look()
    assert len(helpers()) == 1
    with volunteer.excused():
        assert helpers() == []
    volunteer.look()
    assert len(helpers()) == 1
    jobs.cancel(call.job)
    volunteer.look()
    assert helpers() == []


def test_what_a_killed_job_left_is_swept_up_but_not_while_it_runs():
    call = call_to("running")
    batch = f"{call.shards.create(helper='gone').prefix}/batch.npz"
    payloads.write(batch, {"texts": ["Très bien.\0"], "tokens": np.array([2])})
    volunteering.sweep()
    np.testing.assert_equal(payloads.read(batch), {"texts": ["Très bien.\0"], "tokens": [2]})
    jobs.abandon(call.job)
    volunteering.sweep()
    assert nothing_is_left()


def test_alone_the_order_is_kept_one_batch_is_made_early_and_errors_reach_the_caller(monkeypatch):
    monkeypatch.setattr(payloads, "work_of", lambda *_: lambda number: 12 // number)
    items = enumerate([1, 2, 3, 4, 0])
    results = line.through("encode", None, {}, items)
    assert (next(results), next(items), next(results)) == ((0, 12), (2, 3), (1, 6))
    with pytest.raises(ZeroDivisionError):
        list(results)
