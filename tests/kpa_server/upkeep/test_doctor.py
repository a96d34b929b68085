import re
import socket
import subprocess

import pytest
from django.db.migrations.recorder import MigrationRecorder

from kpa_server.upkeep import doctor, pulse
from mining.models import Bundle
from tests import furnished
from tests.processes import MANAGE, environment


def findings():
    return {it.part: (it.state, it.text) for it in doctor.examine()}


@pytest.mark.django_db
def test_it_names_each_fault_and_changes_nothing(hotels, models, monkeypatch, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    models.encode(["So the checkpoint is cached."])
    monkeypatch.setattr(doctor.profiles, "PROFILES", ["fast"])
    monkeypatch.setattr(doctor, "MIN_FREE_BYTES", 10**18)
    Bundle.objects.update(weights="bundles/lost")
    pulse.stop(["gpu"])
    pulse.beat(["default", "interactive"])
    before = furnished.contents()
    found = findings()
    pulse.stop(["default", "interactive"])
    assert furnished.contents() == before
    faults = {part: text for part, (state, text) in found.items() if state != "ok"}
    assert list(faults) == ["free space", "stored files", "gpu worker"]
    assert "bundles/lost" in faults["stored files"]
    assert "kpa worker gpu" in faults["gpu worker"]
    assert found["fast models"][1].endswith("is cached, and runs")

    MigrationRecorder.Migration.objects.filter(app="sessions").delete()
    assert "kpa migrate" in findings()["migrations"][1]
    MigrationRecorder.Migration.objects.create(app="mining", name="9999_future")
    assert "newer kpa" in findings()["migrations"][1]


def test_it_goes_on_when_the_database_the_broker_and_the_models_are_all_away(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        place = f"kpa:hunter2@127.0.0.1:{deaf.getsockname()[1]}"
        away = {
            "DATABASE_URL": f"postgres://{place}/kpa",
            "CELERY_BROKER_URL": f"redis://{place}/0",
        }
        away |= {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
        env = environment(tmp_path) | away
        run = subprocess.run(
            [*MANAGE, "doctor"], env=env, capture_output=True, text=True, check=False
        )
    assert (run.returncode, run.stderr) == (1, "")
    lines = [re.split(r"\s\s+|(?<=unknown) ", line) for line in run.stdout.splitlines()]
    faults = {part: text for state, part, text in lines if state == "FAULT"}
    assert list(faults)[:3] == ["database", "broker", "fast models"]
    assert faults["database"].endswith("Start it, or fix DATABASE_URL.")
    assert "HF_HOME" in faults["fast models"]
    assert ["ok", "storage"] in [line[:2] for line in lines]
    assert "hunter2" not in run.stdout
