from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection

from mining.errors import StorageError
from mining.models import Domain, Job
from mining.services import jobs, outages

pytestmark = pytest.mark.django_db(transaction=True)


def fill_the_disk(*_, **__):
    Path("/dev/full").write_text("one more")


def lose_the_database(*_, **__):
    if connection.vendor == "postgresql":
        connection.cursor().execute("SELECT pg_terminate_backend(pg_backend_pid())")
    raise OperationalError("database is locked")


def lose_the_storage(*_, **__):
    raise StorageError("Could not connect")


@pytest.fixture
def job():
    return jobs.start(Job.Kind.ANALYSE, Domain.objects.create(name="Inns", slug="inns"), {})


def attempt(job, work):
    with pytest.raises((OSError, OperationalError, StorageError)):
        jobs.run(jobs.claim(job.pk), work)
    job.refresh_from_db()
    return job.status, job.error


def test_a_job_on_a_full_disk_fails_at_once_and_says_why(job):
    assert attempt(job, fill_the_disk) == ("failed", outages.DISK_FULL)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [(lose_the_database, outages.DATABASE_AWAY), (lose_the_storage, "Could not connect")],
)
def test_a_job_that_meets_an_outage_starts_again_but_not_for_ever(job, fault, reason):
    ends = [attempt(job, fault) for _ in range(3)]
    assert ends == [("queued", ""), ("queued", ""), ("failed", reason)]


def test_the_api_does_not_blame_the_caller_for_the_storage(api, monkeypatch):
    monkeypatch.setattr("mining.services.domains.create", lose_the_storage)
    api.raise_request_exception = False
    answer = api.post("/api/v1/domains/", {"name": "Inns"})
    assert (answer.status_code, answer.json()) == (503, {"detail": outages.STORAGE_AWAY})


def test_the_first_error_is_named_when_cleaning_up_fails_too(job):
    def work(*_):
        try:
            fill_the_disk()
        finally:
            lose_the_database()

    assert attempt(job, work) == ("failed", outages.DISK_FULL)


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        (fill_the_disk, 507, "no disk space left"),
        (lose_the_database, 503, "database did not answer"),
        (lambda *_, **__: 1 / 0, 500, "log has the details"),
    ],
)
def test_pages_and_the_api_say_what_is_wrong(analyst_client, monkeypatch, fault, status, words):
    monkeypatch.setattr("mining.services.domains.create", fault)
    analyst_client.raise_request_exception = False
    answer = analyst_client.post("/api/v1/domains/", {"name": "Inns"})
    assert (answer.status_code, words in answer.json()["detail"]) == (status, True)
    connection.close()
    answer = analyst_client.post("/domains/new/", {"name": "Inns"})
    assert (answer.status_code, words in answer.text) == (status, True)
    connection.close()


def test_a_command_on_a_full_disk_gives_one_message(tmp_path):
    answers = tmp_path / "answers.csv"
    answers.write_text("item,annotator,answer\n1,a,yes\n1,b,yes\n")
    (tmp_path / "labels.csv").symlink_to("/dev/full")
    with pytest.raises(CommandError, match=r"(?i)no (disk )?space left"):
        call_command("agreement", answers, out=tmp_path)
