"""From the corpus to both profiles' weights: a student and a teacher, twice in turn."""

import random

import numpy as np
from safetensors.numpy import save
from sklearn.linear_model import RidgeCV

from mining.neural import heads
from mining.neural.encoder import Encoder
from mining.neural.training import batches, calibration, distilling, student, teacher
from mining.neural.training.adapted import Trained
from mining.neural.training.batches import Batch, Batches
from mining.neural.training.corpus import Corpus, read_rows
from mining.neural.training.shipping import CHECKPOINT, TEACHER_CHECKPOINT, Shipment
from mining.progress import Progress

FIRST_EPOCHS = 4
LATER_EPOCHS = 2
SEED = 0


def train(corpus: Corpus, progress: Progress) -> Shipment:
    dealer = Batches(corpus, SEED)
    labelled = [batch for _ in range(FIRST_EPOCHS) for batch in dealer.epoch()]
    first = _with_argument_quality(corpus, student.fit(labelled, CHECKPOINT, {}, SEED, progress))
    taught = teacher.fit(corpus, TEACHER_CHECKPOINT, {}, Shipment(save(first)).models(), progress)
    thorough = calibration.calibrated(corpus, shipment(first, taught)).models()
    distilled = list(distilling.batches(corpus, thorough, SEED, progress))
    second = student.fit(later_batches(corpus, distilled), CHECKPOINT, first, SEED, progress)
    second = _with_argument_quality(corpus, second)
    models = Shipment(save(second)).models()
    return shipment(second, teacher.fit(corpus, TEACHER_CHECKPOINT, taught, models, progress))


def shipment(fast: Trained, taught: Trained) -> Shipment:
    return Shipment(save(fast), save({f"rescorer.{name}": it for name, it in taught.items()}))


def later_batches(corpus: Corpus, distilled: list[Batch]) -> list[Batch]:
    """Stars and arguments are furthest from the task, so they are seen once, and early."""
    dice, dealer = random.Random(SEED), Batches(corpus, SEED + 1)
    starred = dice.sample(corpus.starred, min(len(corpus.starred), 2400))
    once = batches.of_sentences(starred) + batches.judged(corpus.arguments)
    dealt: list[Batch] = []
    for epoch in range(LATER_EPOCHS):
        mixed = dealer.epoch() + distilled + ([] if epoch else once)
        dealt += dice.sample(mixed, len(mixed))
    return dealt


def _with_argument_quality(corpus: Corpus, weights: Trained) -> Trained:
    rows = read_rows(corpus.data / "argq" / "train.csv.gz")
    encoder = Encoder(CHECKPOINT, heads.section(weights, "adapter"))
    vectors = encoder.encode([row["argument"] for row in rows]).astype(np.float64)
    ridge = RidgeCV(np.logspace(0, 4, 9)).fit(vectors, [float(row["WA"]) for row in rows])
    return weights | {
        "argument_quality.weight": ridge.coef_[None].astype(np.float16),
        "argument_quality.bias": np.array([ridge.intercept_], np.float16),
    }
