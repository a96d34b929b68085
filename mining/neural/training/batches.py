"""Training batches: sentences, key points, and whatever is known about them."""

import random
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from mining.neural.training.corpus import Concept, Corpus, Example, Pair, split_of_kind

SENTENCES = 48
KEY_POINTS = 48

# A broader key point is a match too, but the sentence's best one should be the narrow one.
BROADER_TARGET = 0.85


@dataclass
class Batch:
    sentences: list[Example]
    key_points: list[str] = field(default_factory=list)
    targets: NDArray[np.float32] | None = None
    """Sentences by key points; NaN where nobody judged the pair."""


class Batches:
    """The corpus's training split, dealt anew for each epoch."""

    def __init__(self, corpus: Corpus, seed: int) -> None:
        self._random = random.Random(seed)
        self._concepts = {
            kind: concepts
            for kind, concepts in corpus.concepts.items()
            if split_of_kind(kind) == "train"
        }
        self._examples: dict[str, list[Example]] = defaultdict(list)
        self._said: dict[tuple[str, int], list[str]] = defaultdict(list)
        for example in corpus.examples:
            if example.split == "train":
                self._examples[example.kind].append(example)
                if len(example.means) == 1:
                    self._said[example.kind, min(example.means)].append(example.text)
        for kind, concepts in self._concepts.items():
            # Wordings as sentences teach which key points repeat each other.
            self._examples[kind] += [
                Example(wording, concept.polarity, kind=kind, matches=frozenset([number]))
                for number, concept in concepts.items()
                for wording in concept.wordings
            ]
        self._judged = judged(corpus.pairs)

    def epoch(self) -> list[Batch]:
        batches = list(self._judged)
        for kind, examples in self._examples.items():
            self._random.shuffle(examples)
            for start in range(0, len(examples), SENTENCES):
                chunk = examples[start : start + SENTENCES]
                batches.append(self._against_concepts(kind, chunk) if kind else Batch(chunk))
        self._random.shuffle(batches)
        return batches

    def _against_concepts(self, kind: str, examples: list[Example]) -> Batch:
        concepts = self._concepts[kind]
        rows = [targets_of(example, concepts) for example in examples]
        made = {number for row in rows for number in row}
        others = [number for number in concepts if number not in made]
        self._random.shuffle(others)
        numbers = sorted(made) + others[: max(KEY_POINTS - len(made), KEY_POINTS // 4)]
        wordings = [self._wording(kind, number) for number in numbers]
        targets = np.array([[row.get(number, 0) for number in numbers] for row in rows], np.float32)
        return Batch(examples, wordings, targets)

    def _wording(self, kind: str, number: int) -> str:
        said = self._said.get((kind, number), [])
        use_real = self._random.random() < len(said) / (len(said) + 8)
        wording = self._random.choice(said if use_real else self._concepts[kind][number].wordings)
        # People type key points with and without a full stop.
        return wording.rstrip(".!") if self._random.random() < 0.3 else wording


def judged(pairs: list[Pair]) -> list[Batch]:
    groups: dict[tuple[str, str], list[Pair]] = defaultdict(list)
    for pair in sorted(pairs, key=lambda pair: pair.sentence):
        if pair.split == "train":
            groups[pair.kind, pair.group].append(pair)
    size = 4 * SENTENCES
    return [
        _judged(group[start : start + size])
        for group in groups.values()
        for start in range(0, len(group), size)
    ]


def of_sentences(examples: list[Example]) -> list[Batch]:
    return [Batch(examples[at : at + SENTENCES]) for at in range(0, len(examples), SENTENCES)]


def _judged(pairs: list[Pair]) -> Batch:
    sentences = list(dict.fromkeys(pair.sentence for pair in pairs))
    key_points = list(dict.fromkeys(pair.key_point for pair in pairs))
    targets = np.full((len(sentences), len(key_points)), np.nan, np.float32)
    for pair in pairs:
        targets[sentences.index(pair.sentence), key_points.index(pair.key_point)] = pair.matches
    return Batch([Example(text, "") for text in sentences], key_points, targets)


def targets_of(example: Example, concepts: dict[int, Concept]) -> dict[int, float]:
    """The target for each concept that is not a plain no."""
    targets = dict.fromkeys(example.doubtful, 0.4) | dict.fromkeys(example.matches or (), 1.0)
    for number in example.matches or ():
        broader = concepts[number].implies
        while broader is not None:
            targets[broader] = 1.0 if broader in example.means else BROADER_TARGET
            broader = concepts[broader].implies
    return targets
