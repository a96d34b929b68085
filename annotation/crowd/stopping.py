"""When an item's label is clear enough to stop asking.

Each annotator gives the right verdict with their own probability a, and their vote then adds
log(a / (1 - a)) to the odds of that verdict. The accuracies are fitted by EM on the items that
several people judged (one-coin Dawid-Skene), which the stopping itself does not bias. A newcomer
starts below `CLEAR`, so their first answers always get a second opinion.
"""

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np

from annotation.crowd import rules
from annotation.crowd.kappa import encode
from annotation.crowd.tasks import Answers

Item = TypeVar("Item", bound=Hashable)
Votes = Sequence[tuple[Hashable, Answers]]
"""An item's judgments, each with its annotator."""

CLEAR = 0.8
MOST_JUDGMENTS = 5
# A newcomer counts as having been right 6 times in 8.
PRIOR_RIGHT, PRIOR_SEEN = 6, 8
EM_ROUNDS = 20


def unclear(task: str, given: Mapping[Item, Votes], most: int = MOST_JUDGMENTS) -> list[Item]:
    """The judged items that need one more judgment, in the order given.

    An item is clear when its majority label is decided, and has the probability `CLEAR` or more.
    """
    rows = [
        (place, annotator, _side(task, (tuple(answers.items()),)))
        for place, votes in enumerate(given.values())
        for annotator, answers in votes
    ]
    if not rows:
        return []
    item, side = (np.array([row[column] for row in rows]) for column in (0, 2))
    names, annotator = encode(row[1] for row in rows)
    shared = np.bincount(item)[item] > 1
    seen = np.bincount(annotator, shared, len(names))
    accuracy = np.full(len(names), PRIOR_RIGHT / PRIOR_SEEN)
    for _ in range(EM_ROUNDS):
        # Nobody is taken to be wrong on purpose: at worst a vote says nothing.
        weight = np.log(accuracy / (1 - accuracy)).clip(min=0)
        odds = np.bincount(item, weight[annotator] * side, len(given))
        right = shared / (1 + np.exp(-odds[item] * side))
        accuracy = (np.bincount(annotator, right) + PRIOR_RIGHT) / (seen + PRIOR_SEEN)
    enough = np.log(CLEAR / (1 - CLEAR))
    return [
        key
        for (key, votes), own in zip(given.items(), odds.tolist(), strict=True)
        if 0 < len(votes) < most
        and own * _side(task, tuple(tuple(answers.items()) for _, answers in votes)) < enough
    ]


@lru_cache(maxsize=20_000)
def _side(task: str, judgments: tuple[tuple[tuple[str, str], ...], ...]) -> int:
    """1 if the majority is in the item's favour, -1 if against, 0 in a tie."""
    value = rules.by_majority(task, rules.shares_of(rules.tally([*map(dict, judgments)]))).value
    return dict(zip(rules.VALUES[task], (1, -1), strict=True)).get(value, 0)
