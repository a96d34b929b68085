"""Majority vote: the answer given most often, with its share of the votes as confidence."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple


class Vote(NamedTuple):
    leaders: list[str]
    """Several in a tie, in alphabetical order; none without votes."""
    share: Fraction


def majority(answers: Iterable[str]) -> Vote:
    counts = Counter(answers)
    most = max(counts.values(), default=0)
    leaders = sorted(answer for answer, count in counts.items() if count == most)
    return Vote(leaders, Fraction(most, counts.total() or 1))
