"""Batches that no one labelled: the teacher's scores for the training businesses' sentences."""

import random
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mining.kpa import candidates
from mining.kpa.matching import Encoded
from mining.kpa.polarity import OPINIONS
from mining.kpa.presets import Preset
from mining.kpa.sentences import count_tokens
from mining.neural.bundle import Models
from mining.neural.rescoring import RescoringMatcher
from mining.neural.training.batches import SENTENCES, Batch
from mining.neural.training.corpus import REAL_KINDS, Corpus, Example
from mining.progress import Progress

POOL = 50_000
BATCHES_PER_POLARITY = 200
KEY_POINTS = 28
FLIPPED = 4
CLAUSES_FROM = 6000

# The student's own score, where the teacher has most to add.
_DOUBTFUL = (0.15, 0.97)
_SHORTLIST = {"shortlist": 3, "doubtful": (-2.0, 1e9)}


def batches(corpus: Corpus, thorough: Models, seed: int, progress: Progress) -> Iterator[Batch]:
    """Each has new key points, and sentences of which the student doubts the best match."""
    assert isinstance(thorough.matcher, RescoringMatcher)  # noqa: S101
    teacher = replace(thorough.matcher, blend=replace(thorough.matcher.blend, **_SHORTLIST))  # type: ignore[arg-type]
    dice = random.Random(seed)
    for kind in REAL_KINDS:
        texts = corpus.unlabelled(kind)
        pool = thorough.encode(dice.sample(texts, min(POOL, len(texts))))
        polarities = thorough.polarity(pool)
        sides = [pool.take(np.flatnonzero(polarities == polarity)) for polarity in OPINIONS]
        points = [possible_key_points(side, thorough) for side in sides]
        for side, own, other in zip(sides, points, points[::-1], strict=True):
            uses = np.zeros(len(side))
            for done in range(BATCHES_PER_POLARITY):
                progress(f"The teacher reads {kind}", done, BATCHES_PER_POLARITY)
                chosen = _varied(own, thorough, dice)
                _, best = teacher.vectors.best(side, chosen)
                sure = (best < _DOUBTFUL[0]) | (best > _DOUBTFUL[1])
                order = np.array([dice.random() for _ in uses]) + uses / 2 + 9 * sure
                rows = np.argsort(order)[:SENTENCES]
                uses[rows] += 1
                sentences = side.take(rows)
                # The teacher has nothing to say of the other polarity's, which are plain noes.
                flipped = dice.sample(other.texts, FLIPPED)
                targets = np.pad(teacher.scores(sentences, chosen), ((0, 0), (0, FLIPPED)))
                examples = [Example(text, "") for text in sentences.texts]
                yield Batch(examples, chosen.texts + flipped, targets)


def possible_key_points(side: Encoded, models: Models) -> Encoded:
    """Short sentences and clauses, poor ones too: users write all kinds of key point."""
    preset = Preset()
    lengths = range(preset.min_sentence_tokens, preset.max_candidate_tokens + 1)
    parts = [clause for text in side.texts[:CLAUSES_FROM] for clause in candidates.clauses(text)]
    texts = (it for it in side.texts + parts if count_tokens(it) in lengths)
    short = models.encode([text for text in texts if candidates.stands_alone(text)])
    return short.take(np.flatnonzero(models.key_point_quality(short) > 0.4))


def _varied(points: Encoded, models: Models, dice: random.Random) -> Encoded:
    """A random few, no two alike, so that the commonest points do not fill every batch."""
    drawn = points.take(dice.sample(range(len(points)), min(6 * KEY_POINTS, len(points))))
    scores = models.vector_matcher.scores(drawn, drawn)
    kept: list[int] = []
    for row in range(len(drawn)):
        if np.minimum(scores[row, kept], scores[kept, row]).max(initial=0) < 0.3:
            kept.append(row)
    return drawn.take(kept[:KEY_POINTS])
