"""Checkpoints that would run code. Each, if it ran, would only make an empty file beside itself."""

import json
import re
import shutil
from pathlib import Path

import pytest
import torch

import mining
from mining.errors import InputError
from mining.neural.tuning import checkpoints
from mining.neural.tuning.settings import Task


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.fixture
def folder(checkpoint, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    folder = shutil.copytree(checkpoint, tmp_path / "copy")
    for name in ("pytorch_model.bin", "adapter_model.bin"):
        torch.save({"weight": Touch(folder / "ran")}, folder / name)
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w').close()")
    return folder


def configure(folder, name="config.json", **values):
    path = folder / name
    path.write_text(json.dumps((json.loads(path.read_text()) if path.exists() else {}) | values))


def behind_an_index(folder):
    (folder / "model.safetensors").rename(folder / "model-decoy.safetensors")
    shards = {"weight": "pytorch_model.bin"}
    configure(folder, "model.safetensors.index.json", metadata={}, weight_map=shards)


def test_the_pickle_and_the_code_do_leave_a_mark_when_they_run(folder):
    torch.load(folder / "pytorch_model.bin", weights_only=False)
    (folder / "ran").unlink()
    exec((folder / "own.py").read_text())
    (folder / "ran").unlink()


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda it: (it / "model.safetensors").unlink(), "pickles are never loaded"),
        (behind_an_index, "pickles are never loaded"),
        (lambda it: configure(it, transformers_weights="adapter_model.bin"), "transformers_weig"),
        (lambda it: configure(it, "adapter_config.json", peft_type="LORA"), "has an adapter"),
        (lambda it: configure(it, attn_implementation="some/kernel"), "attn_implementation"),
        (lambda it: configure(it, part=[{"_attn_implementation": "a/b"}]), "attn_implementation"),
        (lambda it: configure(it, configuration_files=["config.1.json"]), "configuration_files"),
        (lambda it: configure(it, quantization_config={}), "quantization_config"),
        (
            lambda it: configure(it, model_type="own", auto_map={"AutoConfig": "own.Config"}),
            "custom code",
        ),
    ],
)
def test_a_checkpoint_that_needs_a_pickle_or_its_own_code_is_refused(folder, spoil, reason):
    spoil(folder)
    with pytest.raises(InputError, match=f"cannot be used: .*{reason}"):
        checkpoints.load(str(folder), Task.MASKED_LM)
    assert not (folder / "ran").exists()


def test_a_known_kind_of_model_opens_without_the_code_and_pickles_beside_it(folder):
    configure(folder, auto_map={"AutoConfig": "own.Config", "AutoModelForMaskedLM": "own.Model"})
    configure(folder, "tokenizer_config.json", auto_map={"AutoTokenizer": ["own.Slow", "own.Fast"]})
    opened = checkpoints.load(str(folder), Task.MASKED_LM)
    assert [type(it).__module__.partition(".")[0] for it in opened] == ["transformers"] * 2
    assert not (folder / "ran").exists()


def test_no_source_file_unpickles_or_opens_a_model_on_its_own():
    root = Path(mining.__file__).parents[1]
    risky = r"torch\.load|import (pickle|joblib)|(allow_pickle|remote_code)\W+True|from_pretrained"
    sources = (
        it for name in ("annotation", "kpa_server", "mining") for it in (root / name).rglob("*.py")
    )
    assert {str(it.relative_to(root)) for it in sources if re.search(risky, it.read_text())} == {
        "mining/neural/tuning/checkpoints.py",
        # It builds the shipped bundles from one pinned revision, and takes no name from anyone.
        "mining/neural/training/adapted.py",
    }
