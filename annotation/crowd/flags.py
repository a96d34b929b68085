"""Signs of careless work that need no partners, and so cover those who have no κ yet.

Each function returns what it saw, or nothing.
"""

from collections import Counter
from collections.abc import Sequence
from statistics import median

MIN_FAILED_CHECKS = 2
MIN_CHECK_SHARE = 0.7
MIN_TIMED = 10
MIN_TIME_SHARE = 0.2
MIN_ANSWERS = 20
CONSTANT_SHARE = 0.95
# Where the others give an answer this often too, it is the items that are alike.
USUAL_SHARE = 0.8


def failed_checks(results: Sequence[bool]) -> str:
    failed = results.count(False)
    if failed >= MIN_FAILED_CHECKS and sum(results) < MIN_CHECK_SHARE * len(results):
        return f"Got {failed} of {len(results)} check items wrong."
    return ""


def too_fast(seconds: Sequence[float], expected: float) -> str:
    if len(seconds) >= MIN_TIMED and (usual := median(seconds)) < MIN_TIME_SHARE * expected:
        return f"Typically takes {usual:.1f} seconds an item, where {expected:g} are expected."
    return ""


def constant(own: Counter[int], everyone: Counter[int]) -> str:
    """Both count whole sets of answers by their number, and `everyone` includes `own`."""
    if own.total() < MIN_ANSWERS:
        return ""
    [(answer, times)] = own.most_common(1)
    others = (everyone[answer] - times) / max(1, everyone.total() - own.total())
    if times >= CONSTANT_SHARE * own.total() and others < USUAL_SHARE:
        return f"Gave the same answers to {times} of {own.total()} items."
    return ""
