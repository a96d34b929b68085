import json
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from zipfile import ZipFile

import pytest
from django.db import connection

from kpa_server.backups.saving import backup
from mining.errors import InputError
from mining.models import Domain, VectorShard
from mining.services import files


def elsewhere(work):
    """On another connection, which would time out if the backup kept writers waiting."""

    def run():
        with closing(connection):
            work()

    with ThreadPoolExecutor() as pool:
        pool.submit(run).result()


def names_in(path, table):
    with ZipFile(path) as zipped:
        return [json.loads(line)[1] for line in zipped.open(f"tables/{table}.jsonl")]


def test_others_write_during_a_backup_and_it_holds_none_of_that(hotels, tmp_path):
    def progress(stage, *_):
        if stage == "Copying rows":
            elsewhere(lambda: Domain.objects.get_or_create(name="Late", slug="late"))

    backup(tmp_path / "b.zip", progress=progress)
    assert Domain.objects.count() == 2
    assert names_in(tmp_path / "b.zip", "mining_domain") == ["Hotels"]
    assert stat.S_IMODE((tmp_path / "b.zip").stat().st_mode) == 0o600


def test_rows_and_files_agree_when_a_job_replaces_a_file_meanwhile(tmp_path):
    def become(name):
        files.write(f"opinions/{name}", b"arrays")
        old = Domain.objects.get().name
        Domain.objects.update(name=name)
        files.delete(f"opinions/{old}")

    def progress(stage, *_):
        if stage == "Copying files" and names:
            elsewhere(lambda: become(names.pop(0)))

    Domain.objects.create(name="a", slug="a")
    files.write("opinions/a", b"arrays")
    names = ["b", "c"]
    manifest = backup(tmp_path / "b.zip", progress=progress)
    assert names_in(tmp_path / "b.zip", "mining_domain") == ["c"]
    assert list(manifest.files) == ["opinions/c"]


def test_caches_are_left_out_and_vectors_if_asked(tmp_path):
    for name in (
        "scores/a.sqlite3",
        "tuning/1/match/a",
        "opinions/1/a/ledger-1.npz",
        "vectors/a/b",
    ):
        files.write(name, b"cache")
    VectorShard.objects.create(encoder="a", digests="vectors/a/b", vectors="vectors/a/b")
    for vectors, kept in ((True, ["vectors/a/b"]), (False, [])):
        manifest = backup(tmp_path / "b.zip", vectors)
        assert list(manifest.files) == kept
        assert manifest.tables["mining_vectorshard"].rows == len(kept)


def test_a_backup_that_is_stopped_leaves_the_last_one_and_nothing_else(tmp_path):
    def stop(*_):
        raise KeyboardInterrupt

    backup(path := tmp_path / "b.zip")
    last = path.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        backup(path, progress=stop)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], last)


@pytest.mark.parametrize(
    ("name", "message"),
    [("notes", "is no backup"), (".", "is no backup"), ("files/b", "outside"), ("no/b", "Cannot")],
)
def test_an_unfit_target_is_refused(tmp_path, name, message):
    (tmp_path / "notes").write_text("Mine.")
    with pytest.raises(InputError, match=message):
        backup(tmp_path / name)
    assert (tmp_path / "notes").read_text() == "Mine."
