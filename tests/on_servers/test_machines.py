"""Machines that share only PostgreSQL, Redis and S3."""

import json
import subprocess
from urllib.request import Request, urlopen
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from redis import Redis

from mining.errors import InputError
from mining.neural.tuning.settings import Examples, Settings, Task
from mining.neural.tuning.trainer import fine_tune
from mining.neural.tuning.tuned import KEY_POINT_CLASSES
from mining.services import bundles, checkpoints, domains, files
from tests import servers
from tests.growing import ROWS, file_of
from tests.matched import FRIENDLY, KEY_POINTS
from tests.processes import MANAGE, environment, kpa, serving, wait_for, working
from tests.stores import behaves_as_a_store

TOKEN = """
from kpa_server.accounts.services import create_token
print(create_token(User.objects.create_superuser("admin"), "tests"))
"""


@pytest.fixture
def on_machine(bucket, settings, tmp_path):
    """Makes this process use the bucket as the machine of that name would."""

    def become(machine, name=bucket.name):
        options = {"bucket_name": name, "location": "kpa", "cache": tmp_path / machine}
        stored = {"BACKEND": "mining.storage.bucket.Bucket", "OPTIONS": options}
        settings.STORAGES = settings.STORAGES | {"default": stored}
        settings.SCORES_DIR = tmp_path / machine / "scores"

    return become


def held(folder):
    return [it for it in folder.rglob("*") if it.is_file()]


def test_a_bucket_stores_lists_copies_and_deletes(on_machine):
    on_machine("one")
    behaves_as_a_store()


def test_a_missing_bucket_is_not_taken_for_a_missing_file(on_machine):
    on_machine("one", "no-such-bucket")
    with pytest.raises(InputError, match="Cannot use the storage in KPA_STORAGE_URL"):
        files.names("vectors")


def test_a_fine_tuned_model_runs_on_another_machine_and_leaves_it_with_its_domain(
    db, on_machine, checkpoint, tmp_path
):
    texts, domain = list(KEY_POINTS), domains.create("Inns")
    examples = Examples(Task.CLASSIFICATION, texts, [1, 1, 0, 0], KEY_POINT_CLASSES)
    on_machine("trainer")
    with checkpoints.workspace(domain, "quality") as work:
        name = checkpoints.store(fine_tune(checkpoint, examples, Settings(epochs=1), work))
    head = {"checkpoint": name, "threshold": 0.5}
    bundle = bundles.derive(bundles.shipped("fast"), "key_point_quality", head)
    domain.model_versions.create(part="key_point_quality", number=1, checkpoint=name)
    scores = []
    for machine in ("trainer", "other"):
        on_machine(machine)
        models = bundles.Loaded(bundle)
        scores.append(models.key_point_quality(models.encode(texts)).tolist())
    assert scores[0] == scores[1]
    assert not [it for it in files.names() if it.endswith(".sqlite3")]
    (unfinished := files.working(f"tuning/{domain.pk}/quality")).mkdir(parents=True)

    on_machine("web")
    checkpoints.discard(domain)
    domain.delete()
    on_machine("other")
    assert held(tmp_path / "other/copies/checkpoints")
    files.tidy()
    checkpoints.tidy()
    assert not held(tmp_path / "other/copies/checkpoints")
    assert not unfinished.exists()
    assert held(tmp_path / "other/copies/bundles")


def test_machines_that_start_at_once_migrate_once_and_can_share_a_secret_key(tmp_path):
    shared = environment(tmp_path) | {"KPA_SECRET_KEY": (key := uuid4().hex * 2)}
    command = [
        *MANAGE,
        "shell",
        "-v0",
        "-c",
        "from django.conf import settings as s; print(s.SECRET_KEY)",
    ]
    runs = [
        subprocess.Popen(
            command,
            env=shared | {"KPA_DATA_DIR": str(tmp_path / it)},
            stdout=subprocess.PIPE,
            text=True,
        )
        for it in "abc"
    ]
    assert [(run.communicate()[0], run.returncode) for run in runs] == [(f"{key}\n", 0)] * 3


def cut_all_connections(data_dir):
    """And lose all that the broker held, as a restart of both servers does."""
    with servers.cursor(data_dir) as cursor:
        cursor.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
    broker = Redis.from_url(servers.of(data_dir)["CELERY_BROKER_URL"])
    broker.flushdb()
    own = broker.client_info()
    for client in broker.client_list():
        if int(client["db"]) == own["db"] and int(client["id"]) != own["id"]:
            broker.client_kill_filter(_id=client["id"])


def test_a_web_server_and_workers_with_no_disk_in_common_do_the_whole_loop(
    bucket, monkeypatch, tmp_path
):
    monkeypatch.setenv("KPA_STORAGE_URL", f"s3://{bucket.name}/kpa")
    web = tmp_path / "web"
    with (
        serving(web, "--no-workers") as server,
        working(web, "default", "interactive", KPA_DATA_DIR=str(tmp_path / "previews")),
        working(web, "gpu", KPA_DATA_DIR=str(tmp_path / "models")),
    ):
        token = kpa(web, "shell", "-v0", "-c", TOKEN).stdout.strip()

        def api(path, sent=None, kind="application/json"):
            headers = {"Authorization": f"Bearer {token}", "Content-Type": kind}
            body = json.dumps(sent).encode() if isinstance(sent, dict) else sent
            with urlopen(Request(f"{server.url}/api/v1/domains/{path}", body, headers)) as answer:
                return json.load(answer)

        def finished(count):
            def ended():
                jobs = api("inns/jobs/")["results"]
                assert not [it["error"] for it in jobs if it["error"]]
                return [it["status"] for it in jobs] == ["done"] * count

            wait_for(ended)

        def upload(rows):
            form = {
                "files": SimpleUploadedFile("inns.csv", file_of(rows).encode()),
                "confirm": "true",
            }
            api("inns/imports/", encode_multipart(BOUNDARY, form), MULTIPART_CONTENT)

        def previewed():
            found = api(f"inns/drafts/{draft}/evidence/")
            return found["reviews"], [it["reviews"] for it in found["key_points"].values()]

        def summarised():
            return {it["text"]: it["reviews"] for it in api("inns/key-points/")["results"]}

        api("", {"name": "Inns"})
        upload(ROWS)
        finished(2)
        points = [{"text": FRIENDLY, "polarity": "positive"}]
        api("inns/analyses/", {"key_points": points})
        finished(3)
        draft = api("inns/drafts/", {"key_points": points})["id"]
        assert (summarised(), previewed()) == ({FRIENDLY: 3}, (10, [3]))

        cut_all_connections(web)
        upload([("new", "Harbour Inn", 5, "The staff were really friendly.")])
        finished(5)
        assert (summarised(), previewed()) == ({FRIENDLY: 4}, (11, [4]))
        assert len(api("inns/analyses/")["results"]) == 2

    kinds = {it.key.split("/")[1] for it in bucket.objects.all()}
    assert kinds == {"bundles", "opinions", "vectors"}
    assert not [it for name in ("files", "answers") for it in tmp_path.glob(f"*/{name}")]
