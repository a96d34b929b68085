"""Jobs on a real worker and broker."""

import os
import signal
from datetime import timedelta

import psutil
import pytest
from django.db import connection
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules, import_string

from kpa_server import supervisor
from kpa_server.celery import app
from mining.models import Domain, Job
from mining.services import jobs
from mining.tasks import HANDLERS
from tests.processes import wait_for

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def gate(tmp_path):
    """Jobs finish once this file exists."""
    return tmp_path / "gate"


@pytest.fixture
def job(gate, monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.worker_settings")
    monkeypatch.setenv("KPA_TEST_DATABASE_NAME", str(connection.settings_dict["NAME"]))
    supervisor.declare_queues()
    app.control.purge()
    domain = Domain.objects.create(name="Hotels", slug="hotels")
    return jobs.start(Job.Kind.IMPORT, domain, {"gate": str(gate)})


def worker():
    return supervisor.running(["default"])


def once(job, **state):
    return wait_for(Job.objects.filter(pk=job.pk, **state).first)


def test_every_kind_of_job_has_a_handler_and_a_queue(settings):
    autodiscover_modules("tasks")
    for kind in Job.Kind:
        assert callable(import_string(HANDLERS[kind]))
        assert jobs.QUEUES[kind] in settings.CELERY_TASK_QUEUES


def test_a_job_shows_progress_and_can_be_cancelled_and_then_the_next_runs(job, gate):
    following = jobs.start(Job.Kind.IMPORT, job.domain, {"gate": str(gate.parent)})
    with worker():
        seen = once(job, stage="Holding")
        assert (seen.status, seen.percent) == ("running", 25)
        assert seen.seconds_left is not None
        jobs.cancel(job)
        assert once(following, status="done").result == {"domain": "Hotels"}
    assert Job.objects.get(pk=job.pk).status == "cancelled"


def test_a_job_is_run_again_when_its_process_is_killed(job, gate):
    with worker() as workers:
        once(job, stage="Holding")
        psutil.Process(workers["default"].pid).children()[0].kill()
        gate.touch()
        assert once(job, status="done").attempts == 2


def test_a_job_is_run_again_when_its_whole_worker_is_killed(job, gate):
    with worker() as workers:
        once(job, stage="Holding")
        os.killpg(workers["default"].pid, signal.SIGKILL)
    Job.objects.update(heartbeat=timezone.now() - timedelta(hours=1))
    gate.touch()
    with worker():
        assert once(job, status="done").attempts == 2


def test_a_job_stops_and_goes_back_in_the_queue_when_only_its_worker_is_killed(job):
    with worker() as workers:
        once(job, stage="Holding")
        os.kill(workers["default"].pid, signal.SIGKILL)
        assert once(job, status="queued").attempts == 0


def test_a_job_whose_message_was_lost_is_still_run(job, gate):
    assert app.control.purge() == 1
    Job.objects.update(sent=timezone.now() - timedelta(hours=1))
    gate.touch()
    with worker():
        assert once(job, status="done").attempts == 1


def test_stopping_a_worker_puts_its_job_back_in_the_queue(job):
    with worker():
        once(job, stage="Holding")
    job.refresh_from_db()
    assert (job.status, job.attempts) == ("queued", 0)
