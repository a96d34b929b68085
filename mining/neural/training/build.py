"""From the corpus to a bundle's two files: train, fit argument quality, set the thresholds."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save
from sklearn.linear_model import RidgeCV

from mining.kpa import metrics
from mining.kpa.polarity import Polarity
from mining.neural import heads
from mining.neural.bundle import HEADS, Models, Thresholds, encoder_identity
from mining.neural.encoder import Checkpoint, Encoder
from mining.neural.training.corpus import REAL_KINDS, Corpus, read_rows
from mining.neural.training.fit import fit
from mining.progress import Progress

CHECKPOINT = Checkpoint(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 96
)
EPOCHS = 4
SEED = 0

# The shares of good key points that each filter lets through. A point is usually made in
# several ways, so losing a good wording costs less than keeping a bad one.
ARGUMENT_QUALITY_RECALL = 0.98
KEY_POINT_QUALITY_RECALL = 0.7


def train(corpus: Corpus, progress: Progress, epochs: int = EPOCHS) -> bytes:
    """The weights of a new bundle."""
    weights = fit(corpus, CHECKPOINT, epochs, SEED, progress)
    progress("Fitting argument quality")
    return save(weights | _argument_quality(corpus, weights))


def calibrate(corpus: Corpus, weights: bytes) -> dict[str, Any]:
    """The manifest for these weights, with thresholds from the dev businesses."""
    models = Models(manifest(weights, Thresholds(0, 0, 0, 0)), weights)
    examples = [example for example in corpus.examples if example.split == "dev"]
    clear = [example for example in examples if example.polarity != "mixed"]
    sentiment = metrics.sentiment_threshold(
        models.sentiment(models.encode([example.text for example in clear])),
        np.array([Polarity[example.polarity.upper()] for example in clear], np.int8),
    )
    short = [example for example in examples if example.verdict]
    encoded = models.encode([example.text for example in short])
    good = np.array([example.verdict == "good" for example in short])
    thresholds = Thresholds(
        sentiment,
        metrics.threshold_for_recall(
            models.argument_quality(encoded), good, ARGUMENT_QUALITY_RECALL
        ),
        metrics.threshold_for_recall(
            models.key_point_quality(encoded), good, KEY_POINT_QUALITY_RECALL
        ),
        max(_match_threshold(corpus, models, kind) for kind in REAL_KINDS),
    )
    return manifest(weights, thresholds)


def manifest(weights: bytes, thresholds: Thresholds) -> dict[str, Any]:
    identity = encoder_identity(CHECKPOINT, heads.section(load(weights), "adapter"))
    return {
        "checkpoint": asdict(CHECKPOINT),
        "heads": {
            name: {"encoder": identity, "threshold": round(getattr(thresholds, name), 4)}
            for name in HEADS
        },
    }


def write(folder: Path, profile: str, manifest: dict[str, Any], weights: bytes) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{profile}.safetensors").write_bytes(weights)
    (folder / f"{profile}.json").write_text(json.dumps(manifest, indent=2) + "\n")


def _argument_quality(corpus: Corpus, weights: dict[str, Any]) -> dict[str, NDArray[np.float16]]:
    rows = read_rows(corpus.data / "argq" / "train.csv.gz")
    encoder = Encoder(CHECKPOINT, heads.section(weights, "adapter"))
    vectors = encoder.encode([row["argument"] for row in rows]).astype(np.float64)
    ridge = RidgeCV(np.logspace(0, 4, 9)).fit(vectors, [float(row["WA"]) for row in rows])
    return {
        "argument_quality.weight": ridge.coef_[None].astype(np.float16),
        "argument_quality.bias": np.array([ridge.intercept_], np.float16),
    }


def _match_threshold(corpus: Corpus, models: Models, kind: str) -> float:
    pairs = [pair for pair in corpus.pairs if pair.split == "dev" and pair.kind == kind]
    scores = models.matcher.paired_scores(
        models.encode([pair.sentence for pair in pairs]),
        models.encode([pair.key_point for pair in pairs]),
    )
    correct = np.array([pair.matches for pair in pairs])
    return metrics.threshold_for_precision(scores, correct, metrics.MATCH_PRECISION)
