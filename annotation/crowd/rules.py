"""From votes to a label: table 8, the 85% rule (section 8.1), and the majority for fewer votes.

Shares are exact fractions, so that 6 of 10 is never taken for more than 0.6.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from annotation.crowd.tasks import MATCH, Answers

Share = Fraction | float
Shares = Mapping[str, Mapping[str, Share]]
"""By question and option. An option that nobody chose may be missing."""

UNDECIDED = "undecided"
VALUES = {"quality": ("good", "bad"), "match": ("correct", "incorrect")}
MIN_KAPPA = {"quality": {"informative": 0.3, "multiple_aspects": 0.1}, "match": {"match": 0.05}}
MATCH_SHARE = Fraction("0.85")


class Decision(NamedTuple):
    value: str
    confidence: float | None
    """The share of votes behind it, on the question that came closest to changing it."""


def tally(judgments: Sequence[Answers]) -> dict[str, Counter[str]]:
    return {name: Counter(each[name] for each in judgments) for name in judgments[0]}


def shares_of(votes: Mapping[str, Counter[str]]) -> Shares:
    return {
        name: {option: Fraction(count, counts.total()) for option, count in counts.items()}
        for name, counts in votes.items()
    }


def folded(question: str, option: str) -> str:
    """Informativeness as yes or no, since its three ways to say no overlap."""
    return "no" if question == "informative" and option != "yes" else option


def by_paper(task: str, shares: Shares, *, separate_noes: bool = False) -> Decision:
    """Table 8 or the 85% rule. `separate_noes` reads informativeness as the paper prints it."""
    criteria = _criteria(task, shares)
    if task == MATCH.name:
        return _decide(task, criteria, criteria[0] >= MATCH_SHARE, criteria[0] < MATCH_SHARE)
    valid, sentiment, informative, single = criteria
    no_aspect = shares["informative"].get("no_aspect", 0)
    noes = max(no_aspect, 1 - informative - no_aspect) if separate_noes else 1 - informative
    good = (
        valid > Fraction("0.85")
        and sentiment > Fraction("0.6")
        and informative > Fraction("0.6")
        and 1 - single <= Fraction("0.57")
    )
    bad = (
        valid < Fraction("0.8")
        or sentiment < Fraction("0.5")
        or noes > Fraction("0.6")
        or 1 - single >= Fraction("0.85")
    )
    return _decide(task, criteria, good, bad)


def by_majority(task: str, shares: Shares) -> Decision:
    """Every criterion needs over half of the votes. A tie is undecided."""
    criteria = _criteria(task, shares)
    return _decide(task, criteria, 2 * min(criteria) > 1, 2 * min(criteria) < 1)


def _criteria(task: str, shares: Shares) -> list[Share]:
    """The share of votes in the item's favour, on each question."""
    if task == MATCH.name:
        return [shares["match"].get("yes", 0)]
    return [
        shares["valid"].get("yes", 0),
        max(shares["sentiment"].get(side, 0) for side in ("positive", "negative")),
        shares["informative"].get("yes", 0),
        shares["multiple_aspects"].get("no", 0),
    ]


def _decide(task: str, criteria: list[Share], passes: bool, fails: bool) -> Decision:
    if passes:
        return Decision(VALUES[task][0], float(min(criteria)))
    return (
        Decision(VALUES[task][1], float(1 - min(criteria))) if fails else Decision(UNDECIDED, None)
    )
