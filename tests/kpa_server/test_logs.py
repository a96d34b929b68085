import logging
import re
from io import StringIO
from pathlib import Path

import pytest
from django.test import Client

from annotation.services import batches
from kpa_server.logs import Formatter
from mining.errors import InputError
from mining.services import jobs
from tests import servers
from tests.processes import kpa, serving, wait_for

KEY = "a-secret-key-of-a-batch1"


@pytest.fixture
def log():
    handler = logging.StreamHandler(text := StringIO())
    handler.setFormatter(Formatter())
    logging.root.addHandler(handler)
    yield text.getvalue
    logging.root.removeHandler(handler)


@pytest.mark.django_db
def test_an_outage_takes_one_line_for_each_request(log, monkeypatch):
    monkeypatch.setattr(batches, "opened", lambda _: Path("/dev/full").write_text("more"))
    assert Client(raise_request_exception=False).get(f"/work/{KEY}/").status_code == 507
    (line,) = log().splitlines()
    assert line.endswith("/work/[hidden]/ ([Errno 28] No space left on device)")


@pytest.mark.django_db
def test_a_5xx_has_its_traceback_and_no_secret(log, monkeypatch):
    def fail(key):
        told = f"{key}, kpa_{'t' * 43}, postgres://kpa:hunter2@db/kpa"
        told += "\nDETAIL:  Failing row contains (Cold soup.\nRude staff.)"
        raise RuntimeError(told)

    monkeypatch.setattr(batches, "opened", fail)
    assert Client(raise_request_exception=False).get(f"/work/{KEY}/").status_code == 500
    assert "/work/[hidden]/\nTraceback" in log()
    assert "test_logs.py" in log()
    assert not re.search(f"{KEY}|ttt|hunter2|Cold soup|Rude staff", log())


def test_a_refused_sign_in_is_one_line_that_names_only_a_real_account(log, analyst, client):
    for name in ("analyst", "my password"):
        client.post("/accounts/login/", {"username": name, "password": "wrong"})
    assert [line.split(": ")[1] for line in log().splitlines()] == [
        "Refused a sign-in as analyst from 127.0.0.1",
        "Refused a sign-in as an unknown name from 127.0.0.1",
    ]


@pytest.mark.parametrize("error", [InputError, RuntimeError])
def test_a_failed_job_says_so_and_only_a_fault_brings_a_traceback(log, hotels, caplog, error):
    def work(*_):
        raise error("cold soup".upper())

    caplog.set_level(logging.INFO, "mining")
    with pytest.raises(error):
        jobs.run(jobs.claim(hotels.jobs.create(kind="import").pk), work)
    assert re.search(r"started, attempt 1\n.* failed.* after \d+\.\d s\n", log())
    assert ("Traceback" in log()) == ("COLD SOUP" in log()) == (error is RuntimeError)


PREPARE = """
from django.contrib.sessions.models import Session
from django.utils import timezone
from mining.models import Domain
from tests.review_files import bring
Session.objects.create(session_key="old", expire_date=timezone.now())
bring(Domain.objects.create(name="Gone", slug="gone"), "text\\nCold soup.")
Domain.objects.update(deleted=timezone.now())
Domain.objects.create(name="Bars", slug="bars").jobs.create(kind="import", params={"import": 0})
"""


def test_commands_are_quiet_and_workers_log_by_name_and_tidy_up_unasked(tmp_path, capfd):
    assert kpa(tmp_path, "shell", "-v0", "-c", PREPARE).stderr == ""
    left = """SELECT (SELECT count(*) FROM django_session) + (SELECT count(*) FROM mining_review)
        + (SELECT count(*) FROM mining_job WHERE finished IS NULL)"""
    said = ""

    def done():
        nonlocal said
        said += capfd.readouterr().err
        cursor.execute(left)
        return not cursor.fetchall()[0][0] and said.count("Ready for the queue") == 3

    with serving(tmp_path), servers.cursor(tmp_path) as cursor:
        wait_for(done)
        living = "from kpa_server.upkeep import pulse; print(*pulse.living())"
        assert kpa(tmp_path, "shell", "-v0", "-c", living).stdout == "interactive default gpu\n"
    assert re.search(r"INFO worker-gpu\[\d+\] .*Ready for the queue gpu", said)
    assert re.search(r"INFO job-2\[\d+\] mining.jobs: Job 2 \(import, domain 2\) started", said)
