"""The trainable twin of the encoder and heads that `mining.neural.bundle` runs."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from mining.neural.encoder import Checkpoint
from mining.neural.graph import Weights
from mining.neural.heads import SENTIMENTS, VERDICTS
from mining.neural.training.adapted import Adapted, Trained
from mining.neural.training.batches import Batch
from mining.progress import Progress

RANK = 64
LEARNING_RATE = 1e-3
# A student that has had its first lessons is moved more gently.
LATER_LEARNING_RATE = 6e-4

_SENTIMENT_TARGETS = {
    "positive": (1.0, 0.0, 0.0),
    "negative": (0.0, 1.0, 0.0),
    "neutral": (0.0, 0.0, 1.0),
    "mixed": (0.45, 0.45, 0.1),
}


class Tower(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(width, width)
        self.output = nn.Linear(width, width + 1)
        # Training starts from the checkpoint's own cosine.
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)
        self.output.bias.data[-1] = -4

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        output = self.output(self.hidden(vectors).relu())
        return functional.normalize(vectors + output[:, :-1], dim=1), output[:, -1]


class Match(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.sentence = Tower(width)
        self.key_point = Tower(width)
        self.scale = nn.Parameter(torch.tensor([14.0]))

    def forward(self, sentences: Tensor, key_points: Tensor) -> Tensor:
        left, left_offset = self.sentence(sentences)
        right, right_offset = self.key_point(key_points)
        logits: Tensor = self.scale * left @ right.T + left_offset[:, None] + right_offset
        return logits


class Student(Adapted):
    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__(checkpoint, RANK)
        self.sentiment = nn.Linear(self.width, len(SENTIMENTS))
        self.key_point_quality = nn.Linear(self.width, len(VERDICTS))
        self.match = Match(self.width)

    def loss(self, batch: Batch) -> Tensor:
        """Of sentiment, key point quality and matching at once, as far as each is known."""
        examples = batch.sentences
        vectors = self.pooled([example.text for example in examples] + batch.key_points)
        sentences, key_points = vectors[: len(examples)], vectors[len(examples) :]
        losses = []
        if rows := [row for row, example in enumerate(examples) if example.polarity]:
            targets = torch.tensor([_SENTIMENT_TARGETS[examples[row].polarity] for row in rows])
            logits = self.sentiment(sentences[rows])
            losses.append(functional.cross_entropy(logits, targets, reduction="sum"))
        if rows := [row for row, example in enumerate(examples) if example.verdict]:
            targets = torch.tensor([VERDICTS.index(examples[row].verdict) for row in rows])
            logits = self.key_point_quality(sentences[rows])
            losses.append(functional.cross_entropy(logits, targets, reduction="sum"))
        if batch.targets is not None:
            targets = torch.from_numpy(batch.targets)
            known = ~targets.isnan()
            logits = self.match(sentences, key_points)[known]
            losses.append(
                functional.binary_cross_entropy_with_logits(logits, targets[known], reduction="sum")
            )
        return torch.stack(losses).sum() / len(examples)


def fit(
    batches: list[Batch], checkpoint: Checkpoint, start: Weights, seed: int, progress: Progress
) -> Trained:
    """The adapter and the heads that are trained with it, from `start` if that is not empty."""
    torch.manual_seed(seed)
    student = Student(checkpoint)
    student.resume(start)
    rate = LATER_LEARNING_RATE if start else LEARNING_RATE
    return student.fit(batches, len(batches), student.loss, rate, progress)
