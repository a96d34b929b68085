"""Split-half consistency (paper section 8.1).

Each item's judgments are split at random into two halves, each half is labelled by the campaign's
rule, and the two lists of labels are compared. The paper found 85.2% agreement and κ = 0.6.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from random import Random
from typing import NamedTuple, TypeVar

from annotation.crowd.kappa import cohen_kappa

Judgment = TypeVar("Judgment")


class Consistency(NamedTuple):
    items: int
    agreement: float
    kappa: float | None


def split_half(
    items: Iterable[Sequence[Judgment]],
    label: Callable[[Sequence[Judgment]], Hashable],
    seed: int = 0,
) -> Consistency | None:
    random, first, second = Random(seed), [], []
    for judgments in items:
        shuffled, half = random.sample(judgments, len(judgments)), len(judgments) // 2
        first.append(label(shuffled[:half]))
        second.append(label(shuffled[half : 2 * half]))
    if not first:
        return None
    agreed = sum(a == b for a, b in zip(first, second, strict=True))
    return Consistency(len(first), agreed / len(first), cohen_kappa(first, second))
