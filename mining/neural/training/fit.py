"""Training the student on sentiment, key point quality and matching at once."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional
from transformers import get_linear_schedule_with_warmup

from mining.neural.encoder import Checkpoint
from mining.neural.heads import VERDICTS
from mining.neural.training.batches import Batch, Batches
from mining.neural.training.corpus import Corpus
from mining.neural.training.student import Student
from mining.progress import Progress

LEARNING_RATE = 1e-3

_SENTIMENT_TARGETS = {
    "positive": (1.0, 0.0, 0.0),
    "negative": (0.0, 1.0, 0.0),
    "neutral": (0.0, 0.0, 1.0),
    "mixed": (0.45, 0.45, 0.1),
}


def fit(
    corpus: Corpus, checkpoint: Checkpoint, epochs: int, seed: int, progress: Progress
) -> dict[str, NDArray[np.float16]]:
    """The adapter and the heads that are trained with it."""
    torch.manual_seed(seed)
    student = Student(checkpoint)
    student.train()
    dealer = Batches(corpus, seed)
    batches = [batch for _ in range(epochs) for batch in dealer.epoch()]
    parameters = [parameter for parameter in student.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(parameters, LEARNING_RATE, weight_decay=0.01, fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, len(batches) // 20, len(batches))
    for step, batch in enumerate(batches):
        progress("Training", step, len(batches))
        torch.autograd.backward(_loss(student, batch))
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    return student.trained_weights()


def _loss(student: Student, batch: Batch) -> Tensor:
    examples = batch.sentences
    vectors = student.encode([example.text for example in examples] + batch.key_points)
    sentences, key_points = vectors[: len(examples)], vectors[len(examples) :]
    losses = []
    if rows := [row for row, example in enumerate(examples) if example.polarity]:
        targets = torch.tensor([_SENTIMENT_TARGETS[examples[row].polarity] for row in rows])
        logits = student.sentiment(sentences[rows])
        losses.append(functional.cross_entropy(logits, targets, reduction="sum") / len(examples))
    if rows := [row for row, example in enumerate(examples) if example.verdict]:
        targets = torch.tensor([VERDICTS.index(examples[row].verdict) for row in rows])
        logits = student.key_point_quality(sentences[rows])
        losses.append(functional.cross_entropy(logits, targets, reduction="sum") / len(examples))
    if batch.targets is not None:
        targets = torch.from_numpy(batch.targets)
        known = ~targets.isnan()
        logits = student.match(sentences, key_points)
        total = functional.binary_cross_entropy_with_logits(
            logits[known], targets[known], reduction="sum"
        )
        losses.append(total / len(examples))
    return torch.stack(losses).sum()
