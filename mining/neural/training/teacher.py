"""The cross-encoder behind `thorough`, which also teaches the encoder."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from mining.neural.bundle import Models
from mining.neural.encoder import Checkpoint
from mining.neural.graph import Weights
from mining.neural.training.adapted import Adapted, Trained
from mining.neural.training.batches import targets_of
from mining.neural.training.corpus import REAL_KINDS, Corpus, split_of_kind
from mining.progress import Progress

RANK = 24
LEARNING_RATE = 6e-4
LATER_LEARNING_RATE = 3e-4
PAIRS_PER_STEP = 32


class Lesson(NamedTuple):
    sentence: str
    key_point: str
    target: float


class Mix(NamedTuple):
    """How many pairs of each source make a round."""

    judged: int
    real: int
    invented: int
    argkp: int


# Arguments come early and invented kinds late: what is seen last is remembered best.
ROUNDS = (Mix(24_000, 12_000, 6_000, 3_000), Mix(20_000, 7_000, 20_000, 0))
LATER_ROUNDS = (Mix(32_000, 5_000, 13_000, 0),)


class Teacher(Adapted):
    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__(checkpoint, RANK)
        self.output = nn.Linear(self.width, 1)

    def loss(self, lessons: list[Lesson]) -> Tensor:
        logits = self.output(self.pooled([(it.sentence, it.key_point) for it in lessons]))[:, 0]
        targets = torch.tensor([float(it.target) for it in lessons])
        return functional.binary_cross_entropy_with_logits(logits, targets)


def fit(
    corpus: Corpus, checkpoint: Checkpoint, start: Weights, student: Models, progress: Progress
) -> Trained:
    """From `start`, if that is not empty. `student` finds the hardest wrong key points."""
    rounds, rate = (LATER_ROUNDS, LATER_LEARNING_RATE) if start else (ROUNDS, LEARNING_RATE)
    seed = int(bool(start))
    torch.manual_seed(seed)
    teacher = Teacher(checkpoint)
    teacher.resume(start)
    steps = sum(sum(mix) // PAIRS_PER_STEP for mix in rounds)
    batches = _batches(corpus, rounds, student, random.Random(seed))
    return teacher.fit(batches, steps, teacher.loss, rate, progress)


def _batches(
    corpus: Corpus, rounds: Sequence[Mix], student: Models, dice: random.Random
) -> Iterator[list[Lesson]]:
    seen: set[Lesson] = set()
    for mix in rounds:
        invented = [kind for kind in corpus.concepts if kind not in REAL_KINDS]
        sources = (
            [
                Lesson(p.sentence, p.key_point, p.matches)
                for p in corpus.pairs
                if p.split == "train"
            ],
            _shortlisted(corpus, list(REAL_KINDS), student, dice),
            _shortlisted(corpus, invented, student, dice),
            [Lesson(pair.sentence, pair.key_point, pair.matches) for pair in corpus.arguments],
        )
        lessons: list[Lesson] = []
        for source, size in zip(sources, mix, strict=True):
            dice.shuffle(source)
            lessons += sorted(source, key=seen.__contains__)[:size]
        dice.shuffle(lessons)
        seen.update(lessons)
        for start in range(0, len(lessons) - PAIRS_PER_STEP + 1, PAIRS_PER_STEP):
            yield lessons[start : start + PAIRS_PER_STEP]


def _shortlisted(
    corpus: Corpus, kinds: list[str], student: Models, dice: random.Random
) -> list[Lesson]:
    """Each sentence with a key point that it makes, and with the likeliest that it does not."""
    lessons = []
    for kind in (kind for kind in kinds if split_of_kind(kind) == "train"):
        examples = [it for it in corpus.examples if (it.kind, it.split) == (kind, "train")]
        concepts = corpus.concepts[kind]
        named = [(number, text) for number, it in concepts.items() for text in it.wordings]
        scores = student.matcher.scores(
            student.encode([it.text for it in examples]), student.encode([t for _, t in named])
        )
        for example, row in zip(examples, scores, strict=True):
            made = targets_of(example, concepts)
            if right := [text for number, text in named if made.get(number, 0) > 0.5]:
                lessons.append(Lesson(example.text, dice.choice(right), 1.0))
            wrong = [place for place in np.argsort(-row) if named[place][0] not in made]
            # An easy no teaches little, and no shortlist would hold it.
            if row[place := dice.choice(wrong[:3])] > 0.1 * dice.random():
                lessons.append(Lesson(example.text, named[place][1], 0.0))
    return lessons
