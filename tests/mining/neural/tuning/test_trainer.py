import json
import os
import shutil
import signal
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file, save_file

from mining.errors import InputError
from mining.neural.tuning import losses, trainer
from mining.neural.tuning.predictor import Predictor, masked_loss
from mining.neural.tuning.settings import Examples, Settings, Task
from mining.neural.tuning.trainer import fine_tune
from tests.checkpoints import BLAME, PRAISE, said, tiny_checkpoint

TEXTS = said(PRAISE) + said(BLAME)
GOOD = [1] * 128 + [0] * 128
CLASSES = Examples(Task.CLASSIFICATION, TEXTS, GOOD, ("bad", "good"))
QUICK = Settings(epochs=6, learning_rate=0.02)
BRIEF = replace(QUICK, max_steps=10)


def weights(folder):
    # A bias on the keys has no gradient, so AdamW magnifies its rounding errors.
    stored = load_file(folder / "model.safetensors")
    return np.concatenate([it.ravel() for name, it in stored.items() if "key.bias" not in name])


@pytest.mark.parametrize(
    "examples",
    [
        CLASSES,
        replace(CLASSES, targets=[(0.9 - 0.8 * it, 0.1 + 0.8 * it) for it in GOOD]),
        Examples(Task.REGRESSION, TEXTS, GOOD),
        replace(CLASSES, texts=["The view."] * 256, seconds=TEXTS),
    ],
    ids=["classes", "probabilities", "regression", "pairs"],
)
def test_it_learns(checkpoint, tmp_path, examples):
    folder = fine_tune(checkpoint, examples, QUICK, tmp_path)
    scores = Predictor(folder).logits(examples.texts, examples.seconds)[:, -1]
    assert scores[:128].min() > scores[128:].max()


def test_adaptation_lowers_the_loss_on_other_sentences(checkpoint, tmp_path):
    folder = fine_tune(checkpoint, Examples(Task.MASKED_LM, TEXTS[::2]), QUICK, tmp_path)
    before, after = (masked_loss(str(it), TEXTS[1::2], 32) for it in (checkpoint, folder))
    assert after < 0.8 * before
    assert masked_loss(checkpoint, TEXTS[1::2], 32) == before


def test_a_text_longer_than_the_model_is_cut(checkpoint, tmp_path):
    long = Examples(Task.REGRESSION, ["room " * 500, ""], [1, 0])
    folder = fine_tune(checkpoint, long, Settings(epochs=1, max_tokens=4000), tmp_path)
    assert np.isfinite(Predictor(folder).logits(long.texts)).all()


def test_a_cancelled_run_resumes_to_the_very_same_weights(tmp_path, monkeypatch):
    source = tiny_checkpoint(tmp_path / "source", dropout=0.1)
    whole = fine_tune(source, CLASSES, BRIEF, tmp_path / "whole")
    monkeypatch.setattr(trainer, "SAVE_SECONDS", 0)
    steps = []

    def cancel_once(stage, done=0, total=0):
        steps.extend([done] * bool(total))
        if len(steps) == 7:
            steps.append("cancelled")
            raise InputError("Cancelled")

    with pytest.raises(InputError):
        fine_tune(source, CLASSES, BRIEF, tmp_path / "work", cancel_once)
    assert [it.name for it in tmp_path.glob("work/*/*")] == ["state.safetensors"]
    for _ in range(2):
        resumed = fine_tune(source, CLASSES, BRIEF, tmp_path / "work", cancel_once)
    assert steps == [0, 1, 2, 3, 4, 5, 6, "cancelled", 6, 7, 8, 9]
    assert (weights(resumed) == weights(whole)).all()
    assert {it.suffix for it in resumed.iterdir()} == {".json", ".safetensors"}


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_killed_run_goes_on_in_smaller_parts(checkpoint, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "SAVE_SECONDS", 0)

    def die(stage, done=0, total=0):
        if done == 5:
            os.kill(os.getpid(), signal.SIGKILL)

    if not (child := os.fork()):
        try:
            signal.alarm(60)
            # A forked process has none of its parent's threads.
            torch.set_num_threads(1)
            os.environ["TOKENIZERS_PARALLELISM"] = "false"
            fine_tune(checkpoint, CLASSES, BRIEF, tmp_path, die)
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    sizes = limit_memory(monkeypatch, 32)
    resumed = fine_tune(checkpoint, CLASSES, BRIEF, tmp_path)
    assert sizes == [16] * 5
    whole = fine_tune(checkpoint, CLASSES, BRIEF, tmp_path / "whole")
    assert weights(resumed) == pytest.approx(weights(whole), abs=1e-3)


def limit_memory(monkeypatch, examples):
    """Have the real allocator refuse larger parts, after one has left its gradients."""
    real, sizes = losses.of_parts, []

    def of_parts(model, task, batch, size, *rest):
        sizes.append(size)
        for loss in real(model, task, batch, size, *rest):
            yield loss
            if size > examples:
                torch.empty(2**60, dtype=torch.uint8)

    monkeypatch.setattr(losses, "of_parts", of_parts)
    return sizes


@pytest.mark.parametrize("examples", [CLASSES, Examples(Task.MASKED_LM, TEXTS)])
def test_halving_the_batch_keeps_the_result(checkpoint, tmp_path, monkeypatch, examples):
    whole = fine_tune(checkpoint, examples, BRIEF, tmp_path / "whole")
    sizes = limit_memory(monkeypatch, 10)
    halved = fine_tune(checkpoint, examples, BRIEF, tmp_path / "halved")
    assert sizes == [32, 16] + [8] * 10
    assert weights(halved) == pytest.approx(weights(whole), abs=1e-3)


def test_too_little_memory_for_one_example_is_explained(checkpoint, tmp_path, monkeypatch):
    limit_memory(monkeypatch, 0)
    with pytest.raises(InputError, match="smaller checkpoint"):
        fine_tune(checkpoint, CLASSES, BRIEF, tmp_path)


def test_other_labels_never_take_up_an_earlier_run(checkpoint, tmp_path):
    settings = replace(QUICK, max_steps=1)
    flipped = replace(CLASSES, targets=GOOD[::-1])
    assert len({fine_tune(checkpoint, it, settings, tmp_path) for it in (CLASSES, flipped)}) == 2


def pickled(folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")


def with_own_code(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    own = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (folder / "config.json").write_text(json.dumps(own))


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (pickled, "pickles are never loaded"),
        (with_own_code, "custom code"),
        (lambda it: (it / "config.json").unlink(), "no config.json"),
        (lambda it: (it / "config.json").write_text("{"), "JSON"),
        (lambda it: (it / "model.safetensors").write_bytes(b"half"), "header"),
        (lambda it: save_file({"a": np.ones(1)}, it / "model.safetensors"), "do not fit"),
        (lambda it: [file.unlink() for file in it.glob("tokenizer*")], "no tokenizer"),
    ],
)
def test_an_unusable_checkpoint_is_explained(checkpoint, tmp_path, spoil, reason):
    folder = shutil.copytree(checkpoint, tmp_path / "spoilt")
    spoil(folder)
    with pytest.raises(InputError, match=f"cannot be used: .*{reason}"):
        fine_tune(str(folder), CLASSES, BRIEF, tmp_path)
    assert not (folder / "ran").exists()


@pytest.mark.parametrize(
    ("name", "reason"), [("some/model", "could not be downloaded"), ("/no/such/folder", "neither")]
)
def test_a_checkpoint_that_cannot_be_had_is_explained(tmp_path, monkeypatch, name, reason):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match=reason):
        fine_tune(name, CLASSES, BRIEF, tmp_path)
