"""With a model hub that refuses every connection."""

import socket
import subprocess

import pytest

from tests.processes import MANAGE, environment


@pytest.fixture
def offline(tmp_path):
    sentences = tmp_path / "sentences.csv"
    sentences.write_text("sentence\nThe staff was rude.\n")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}"}

        def score(**settings):
            env = environment(tmp_path / "data") | hub | settings
            command = [*MANAGE, "score", "sentiment", sentences, "-v0"]
            return subprocess.run(command, env=env, capture_output=True, text=True, check=False)

        yield score


def test_cached_models_need_no_hub(models, offline):
    models.encode(["So that they are cached."])
    run = offline()
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.strip().endswith("negative")


def test_a_missing_model_gets_one_message(offline, tmp_path):
    run = offline(HF_HUB_CACHE=str(tmp_path / "empty"))
    assert run.returncode == 1
    assert "could not be downloaded" in run.stderr
    assert len(run.stderr.splitlines()) == 1
