import os
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from kombu import Connection

from kpa_server.upkeep.pruning import prune
from mining.models import Bundle, Domain, Job, VectorShard
from mining.services import bundles, files
from tests import furnished

pytestmark = pytest.mark.django_db


def ago(days):
    return timezone.now() - timedelta(days)


def aged(days, *names):
    for name in names:
        if not files.exists(name):
            files.write(name, b"left")
        os.utime(files.local(name), (ago(days).timestamp(),) * 2)


@pytest.fixture(autouse=True)
def old_installation(settings, tmp_path, db):
    settings.MEDIA_ROOT, settings.SCORES_DIR = tmp_path / "files", tmp_path / "scores"
    settings.SCORES_DIR.mkdir()
    MigrationRecorder.Migration.objects.update(applied=ago(365))
    # Other tests' messages are in the usual one.
    (tmp_path / "broker").touch()
    settings.CELERY_BROKER_URL = f"sqla+sqlite:///{tmp_path / 'broker'}"


def pruned():
    return {kind: count for kind, count in prune() if count}


def test_however_old_nothing_goes_that_a_result_or_a_trained_model_needs(settings):
    domain = furnished.furnish_domain(furnished.owner())
    aged(20, *files.names())
    Bundle.objects.update(created=ago(300))
    before = furnished.rows(), furnished.stored()

    aged(2, "uploads/a", "bundles/a", "checkpoints/a/b", f"opinions/{domain.pk}/a/b", "vectors/a/b")
    aged(40, "tuning/0/match/a")
    for name in ("unused", domain.model_versions.get().checkpoint.partition("/")[2]):
        (scores := settings.SCORES_DIR / f"{name}.sqlite3").touch()
        os.utime(scores, (0, 0))
    aged(0, "vectors/old/a", "vectors/old/b")
    VectorShard.objects.create(encoder="old", digests="vectors/old/a", vectors="vectors/old/b")
    head = domain.bundle.manifest["heads"]["match"] | {"threshold": 0.9}
    Bundle.objects.filter(pk=bundles.derive(domain.bundle, "match", head).pk).update(created=ago(2))
    assert pruned() == {
        "unused bundles": 1,
        "vector shards of unused encoders": 1,
        "unused files of scores": 1,
        "files that no row names": 6,
    }
    assert (furnished.rows(), furnished.stored()) == before
    assert scores.exists()


def test_files_stay_that_are_new_in_use_unknown_or_older_than_the_database(hotels):
    job = hotels.jobs.create(kind=Job.Kind.ANALYSE, status=Job.Status.RUNNING)
    Job.objects.filter(pk=job.pk).update(created=ago(3))
    VectorShard.objects.create(encoder="old")
    idle = Domain.objects.create(name="Idle", slug="idle")
    aged(0.5, "uploads/new")
    aged(2, "checkpoints/of-the-job/weights")
    aged(9, f"opinions/{hotels.pk}/linked/a", "sample/mark", f"tuning/{idle.pk}/match/may-go-on")
    aged(400, "bundles/another-database")
    assert pruned() == {}
    assert len(files.names()) == 6


def test_only_expired_rows_and_delivered_messages_go(hotels, settings, capsys):
    for days in (100, -1):
        Session.objects.create(session_key=str(days), expire_date=ago(days))
        attempt = AccessAttempt.objects.create(username=str(days), failures_since_start=5)
        AccessAttempt.objects.filter(pk=attempt.pk).update(attempt_time=ago(days))
        hotels.jobs.create(kind="analyse", status="done", finished=ago(days), log=["Line"])
    trained = hotels.jobs.create(kind="train", status="done", finished=ago(100), log=["Line"])
    hotels.model_versions.create(part="match", number=1, job=trained)
    with Connection(settings.CELERY_BROKER_URL) as broker, broker.SimpleQueue("tests") as queue:
        for message in ("delivered", "waiting"):
            queue.put(message)
        queue.get_nowait().ack()
        call_command("prune")
        assert queue.get_nowait().payload == "waiting"
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[:2] for line in lines[1:]] == [
        ["1", word] for word in ("delivered", "expired", "expired", "logs")
    ]
    assert (Session.objects.get().pk, AccessAttempt.objects.get().username) == ("-1", "-1")
    assert [bool(it.log) for it in hotels.jobs.order_by("pk")] == [False, True, True]
