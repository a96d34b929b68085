"""The measure of the 2021 shared task on matching arguments to key points."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mining.kpa.metrics import Floats


class Pair(NamedTuple):
    argument_id: str
    argument: str
    key_point: str
    group: tuple[str, str]
    """The topic and stance, which both share."""
    label: bool | None
    """None where the annotators did not decide."""


def best_rows(pairs: Sequence[Pair], scores: Floats) -> list[int]:
    """Each argument's best pair, the highest score first."""
    best: dict[str, int] = {}
    for row in np.argsort(-scores, kind="stable").tolist():
        best.setdefault(pairs[row].argument_id, row)
    return list(best.values())


def mean_average_precision(pairs: Sequence[Pair], scores: Floats, *, relaxed: bool) -> float:
    """Over each topic and stance: the AP of the better half of its arguments times its precision.

    An undecided pair is a match when relaxed, and none when strict.
    """
    # Slow to load, and the pages that look for the data need only `Pair`.
    from sklearn.metrics import average_precision_score

    groups = defaultdict(list)
    for row in best_rows(pairs, scores):
        groups[pairs[row].group].append(row)
    values = []
    for rows in groups.values():
        top = rows[: len(rows) // 2]
        correct = [relaxed if pairs[row].label is None else bool(pairs[row].label) for row in top]
        found = average_precision_score(correct, scores[top]) if any(correct) else 0
        values.append(found * sum(correct) / max(len(top), 1))
    return float(np.mean(values))
