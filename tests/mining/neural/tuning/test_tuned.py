"""A fine-tuned checkpoint in the place of each of a bundle's heads."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from mining.errors import InputError
from mining.neural import profiles
from mining.neural.bundle import Models
from mining.neural.tuning.predictor import Predictor
from mining.neural.tuning.settings import Examples, Settings, Task
from mining.neural.tuning.trainer import fine_tune
from mining.neural.tuning.tuned import KEY_POINT_CLASSES, Shelf, Tuned
from mining.services import checkpoints

TEXTS = ["The staff were very friendly.", "The room was dirty.", "The bed was awful."]


@pytest.fixture
def folder(checkpoint, tmp_path):
    examples = Examples(Task.CLASSIFICATION, TEXTS, [1, 0, 0], KEY_POINT_CLASSES)
    return fine_tune(checkpoint, examples, Settings(epochs=1), tmp_path)


@pytest.fixture
def read(monkeypatch):
    """The texts that go through a fine-tuned model."""
    real, seen = Predictor.logits, []

    def logits(self, texts, *rest, **options):
        seen.extend(texts)
        return real(self, texts, *rest, **options)

    monkeypatch.setattr(Predictor, "logits", logits)
    return seen


def shelf(folder):
    return Shelf(folder / "scores", Path)


def with_head(folder, part, **entry):
    manifest, weights = profiles.read(profiles.FAST)
    manifest["heads"][part] = {"checkpoint": str(folder), "threshold": 0.5} | entry
    return Models(manifest, weights, shelf(folder))


def test_a_text_is_scored_once_also_by_a_later_job(folder, read):
    first = Tuned(str(folder), 2, shelf(folder)).outputs(TEXTS[:2] * 2)
    second = Tuned(str(folder), 2, shelf(folder)).outputs(TEXTS[::-1])
    assert read == TEXTS
    assert (second[1:][::-1] == first[2:]).all()
    assert second == pytest.approx(Predictor(folder).logits(TEXTS[::-1]), abs=1e-5)
    assert Tuned(str(folder), 2, shelf(folder)).outputs([]).shape == (0, 2)


def test_key_point_quality_reads_only_candidates(folder, read, models):
    tuned, encoded = with_head(folder, "key_point_quality"), models.encode(TEXTS)
    quality = tuned.candidate_quality(encoded, np.array([5, 40, 40]), 8)
    assert read == TEXTS[:1]
    assert quality.tolist() == [tuned.key_point_quality(encoded)[0], 0, 0]


def test_a_cross_encoder_alone_decides_matches_also_in_mining(folder, models):
    blend = {"vector": 0, "pair": 1, "offset": 0, "shortlist": 9}
    tuned, encoded = with_head(folder, "match", blend=blend), models.encode(TEXTS)
    expected = Tuned(str(folder), 2, shelf(folder)).outputs(TEXTS, TEXTS[:1] * 3)
    for matcher in (tuned.matcher, tuned.mining_matcher):
        scores = matcher.scores(encoded, encoded)[:, 0]
        assert np.log(scores / (1 - scores)) == pytest.approx(np.diff(expected)[:, 0], abs=1e-4)


def test_a_long_pass_can_be_cancelled(folder, models):
    def cancel(*_):
        raise InputError("Cancelled")

    tuned, encoded = with_head(folder, "key_point_quality"), models.encode(TEXTS)
    with pytest.raises(InputError, match="Cancelled"), tuned.reporting(cancel):
        tuned.key_point_quality(encoded)
    assert len(tuned.key_point_quality(encoded)) == 3


def test_a_lost_checkpoint_is_explained(tmp_path, models):
    manifest, weights = profiles.read(profiles.FAST)
    manifest["heads"]["sentiment"] = {"checkpoint": "checkpoints/gone", "threshold": 0.5}
    lost = Models(manifest, weights, Shelf(tmp_path, checkpoints.path))
    with pytest.raises(InputError, match="gone is missing from the stored files"):
        lost.polarity(models.encode(TEXTS))


def test_the_fast_bundle_runs_without_torch():
    code = (
        "import sys; from mining.neural import bundle, profiles;"
        "models = bundle.Models(*profiles.read('fast')); models.polarity(models.encode(['Good']));"
        "print({'torch', 'transformers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
