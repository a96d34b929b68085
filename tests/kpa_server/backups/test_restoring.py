import json
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.db import connection
from django.utils import timezone

from kpa_server.backups.archive import MANIFEST
from kpa_server.backups.restoring import restore
from kpa_server.backups.saving import backup
from kpa_server.upkeep import pulse
from mining.errors import InputError
from mining.models import Domain, Job
from mining.services import files, jobs
from tests import first_schema, furnished
from tests.processes import MANAGE, environment, kpa


def succeeds(*arguments):
    run = kpa(*arguments)
    assert run.returncode == 0, run.stderr
    return run.stdout


def schema():
    with connection.cursor() as cursor:
        tables = connection.introspection.table_names()
        return {it: connection.introspection.get_constraints(cursor, it) for it in tables}


def test_every_row_and_file_comes_back_and_the_installation_works(tmp_path):
    secrets = furnished.furnish()
    original = furnished.contents()
    assert all(original["rows"].values())
    backup(tmp_path / "b.zip")
    assert succeeds(tmp_path / "new", "restore", tmp_path / "b.zip").startswith("Restored")
    code = f"print(json.dumps(f.contents())); f.use(*{secrets})"
    assert json.loads(succeeds(tmp_path / "new", *furnished.script(code))) == original


def test_a_database_of_the_first_migrations_opens_whole_and_so_does_its_backup(tmp_path):
    make = "import django; django.setup(); from tests import first_schema; first_schema.make()"
    env = environment(tmp_path / "old") | {"DJANGO_SETTINGS_MODULE": "kpa_server.settings"}
    subprocess.run([sys.executable, "-c", make], env=env, cwd=Path(MANAGE[1]).parent, check=True)
    succeeds(tmp_path / "old", "backup", tmp_path / "b.zip")
    check = "from tests import first_schema; first_schema.check()"
    succeeds(tmp_path / "old", "shell", "-v0", "-c", check)
    today = schema()
    assert ("mining", "0002_models_reports_and_shards") not in restore(
        tmp_path / "b.zip"
    ).migrations
    assert schema() == today
    first_schema.check()


@pytest.fixture
def saved(hotels, tmp_path):
    """A backup, and an installation that has moved on since."""
    files.write("bundles/kept", b"as it was")
    files.write("bundles/lost", b"as it was")
    hotels.jobs.create(kind="analyse", status="running", attempts=3, started=timezone.now())
    bars = Domain.objects.create(name="Bars", slug="bars")
    bars.jobs.create(kind="import", status="running", in_command=True)
    backup(tmp_path / "b.zip")
    Domain.objects.create(name="Later", slug="later")
    files.write("bundles/kept", b"damaged")
    files.write("bundles/later", b"later")
    files.write("someone-elses", b"as it was")
    files.delete("bundles/lost")
    return tmp_path / "b.zip"


def test_only_the_option_replaces_data_and_jobs_that_were_running_are_released(saved):
    with pytest.raises(InputError, match=r"already holds data.*--replace"):
        restore(saved)
    assert Domain.objects.count() == 3
    restore(saved, replace=True)
    assert [it.name for it in Domain.objects.all()] == ["Bars", "Hotels"]
    whole = sha256(b"as it was").hexdigest()
    assert furnished.stored() == dict.fromkeys(
        ("bundles/kept", "bundles/lost", "someone-elses"), whole
    )
    assert "Run the command again" in Job.objects.get(status="failed").error
    assert jobs.claim(Job.objects.get(status="queued", sent=None).pk).attempts == 1


def test_a_restore_that_fails_at_the_last_moment_loses_nothing(saved):
    def stop(stage, *_):
        if stage == "Migrating":
            raise KeyboardInterrupt

    before = furnished.contents(), schema()
    with pytest.raises(KeyboardInterrupt):
        restore(saved, replace=True, progress=stop)
    assert (furnished.contents(), schema()) == before


def test_a_file_in_the_way_and_a_running_worker_each_stop_it(tmp_path):
    files.write("bundles/one", b"old")
    backup(tmp_path / "b.zip")
    files.write("bundles/one", b"new")
    with pytest.raises(InputError, match="another file called bundles/one"):
        restore(tmp_path / "b.zip")
    pulse.beat(["gpu"])
    with pytest.raises(InputError, match="kpa is running"):
        restore(tmp_path / "b.zip", replace=True)
    pulse.stop(["gpu"])


def rewritten(path, members=(), **stated):
    """A sound ZIP with other members or another manifest."""
    with ZipFile(path) as old, ZipFile(new := path.with_name("other.zip"), "w") as zipped:
        manifest = json.dumps(json.loads(old.read(MANIFEST)) | stated)
        held = {name: old.read(name) for name in old.namelist()}
        for name, content in (held | {MANIFEST: manifest} | dict(members)).items():
            zipped.writestr(name, content)
    return new.read_bytes()


def test_an_unfit_backup_is_refused_before_anything_changes(saved, tmp_path):
    whole = saved.read_bytes()
    with ZipFile(saved) as zipped:
        manifest = json.loads(zipped.read(MANIFEST))

    def with_file(name):
        sums = manifest["sha256"] | {name: sha256(b"out").hexdigest()}
        return rewritten(saved, {name: b"out"}, sha256=sums)

    unfit = [
        (b"", "cut short"),
        (whole[:-1], "cut short"),
        (whole[: len(whole) // 2], "cut short"),
        (whole.replace(b"as it was", b"as it wos"), "damaged"),
        (rewritten(saved, {"tables/mining_review.jsonl": b""}), "wrong checksum"),
        (rewritten(saved, {MANIFEST: b"[]"}), "no backup"),
        (rewritten(saved, sha256={}), "lacks"),
        (rewritten(saved, tables={}), "do not fit"),
        (rewritten(saved, format=2), "newer kpa"),
        (rewritten(saved, migrations=[*manifest["migrations"], ["mining", "9999"]]), "newer kpa"),
        (with_file("files/../escaped"), "out of the folder"),
        (with_file(f"files/{tmp_path}/escaped"), "out of the folder"),
    ]
    before = furnished.contents()
    for content, message in unfit:
        saved.write_bytes(content)
        with pytest.raises(InputError, match=message):
            restore(saved, replace=True)
    assert furnished.contents() == before
    assert not (tmp_path / "escaped").exists()


def test_a_damaged_database_gets_one_clear_message(tmp_path, monkeypatch):
    backup(tmp_path / "b.zip")
    (tmp_path / "kpa.sqlite3").write_text("Not a database. " * 100)
    monkeypatch.delenv("KPA_TEST_DATABASE_URL", raising=False)
    run = kpa(tmp_path, "restore", tmp_path / "b.zip", "--replace")
    assert (run.returncode, "Traceback" in run.stderr) == (1, False)
    assert run.stderr.endswith("kpa.sqlite3* away, then restore a backup.\n")
