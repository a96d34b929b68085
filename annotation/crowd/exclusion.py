"""Whom Annotator-κ excludes: the paper's one pass (appendix A.2), and a safe procedure.

In one pass, random clickers drag honest partners below the minimum, and noise does the same on
hard or one-sided questions. The safe procedure sets the lowest annotator aside and recomputes
without them until nobody is below the minimum. It excludes only those whose upper 95% bound is
below it too, and flags the others. At close no more evidence will come, so κ itself decides, for
those who are surely worse than the typical annotator: where everyone is low, it is the items.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from statistics import median
from typing import Generic

from annotation.crowd.kappa import Agreement, Annotator, Estimate

MAX_EXCLUDED = Fraction(2, 5)
# A clicker's κ often lands above a minimum of 0.05 by luck, but hardly ever this far above zero.
CHANCE_ERRORS = 3.5


@dataclass
class Verdict(Generic[Annotator]):
    estimates: dict[Annotator, dict[str, Estimate]] = field(default_factory=dict)
    """By annotator and question, where κ is defined."""
    excluded: dict[Annotator, str] = field(default_factory=dict)
    flagged: dict[Annotator, str] = field(default_factory=dict)
    """Both hold the question that decided."""
    halted: str = ""
    """Why exclusions were held back for the analyst to decide."""


def one_pass(
    questions: Mapping[str, Agreement[Annotator]], minimums: Mapping[str, float]
) -> Verdict[Annotator]:
    verdict: Verdict[Annotator] = Verdict()
    for question, agreement in questions.items():
        for annotator in agreement.judgments:
            if estimate := agreement.estimate(annotator):
                verdict.estimates.setdefault(annotator, {})[question] = estimate
                if question in minimums and estimate.kappa < minimums[question]:
                    verdict.excluded.setdefault(annotator, question)
    return verdict


def safe(
    questions: Mapping[str, Agreement[Annotator]],
    minimums: Mapping[str, float],
    needed: int,
    spared: Collection[Annotator] = (),
    gone: Collection[Annotator] = (),
    *,
    closed: bool = False,
) -> Verdict[Annotator]:
    """`needed` annotators must remain. The `spared` are never excluded; the `gone` already are."""
    verdict: Verdict[Annotator] = Verdict()
    everyone = {annotator for each in questions.values() for annotator in each.judgments}
    for question, agreement in questions.items():
        minimum = minimums.get(question)
        aside = {} if minimum is None else _set_aside(agreement, minimum, gone)
        estimates = _estimates(agreement, aside, gone)
        for annotator, estimate in estimates.items():
            verdict.estimates.setdefault(annotator, {})[question] = estimate
        if minimum is None or not estimates:
            continue
        below, typical = {}, median(estimate.kappa for estimate in estimates.values())
        for annotator, estimate in estimates.items():
            if annotator in spared:
                continue
            if estimate.kappa < max(minimum, CHANCE_ERRORS * estimate.error, typical / 2):
                verdict.flagged.setdefault(annotator, question)
            sure = estimate.upper < (max(minimum, typical) if closed else minimum)
            if sure and estimate.kappa < minimum and annotator in aside:
                below[annotator] = question
        measured = len(estimates)
        low = len(aside.keys() & verdict.estimates.keys())
        if below.keys() - gone and low > MAX_EXCLUDED * measured:
            verdict.halted = (
                f"{low} of the {measured} annotators with a κ are below the minimum for "
                f"“{question}”. The items or the guidelines may be at fault."
            )
        else:
            verdict.excluded = below | verdict.excluded
    going = verdict.excluded.keys() | (everyone & {*gone})
    if going - {*gone} and (fault := _too_many(len(going), len(everyone), needed)):
        verdict.excluded, verdict.halted = {}, fault
    verdict.flagged = {a: q for a, q in verdict.flagged.items() if a not in verdict.excluded}
    return verdict


def _estimates(
    agreement: Agreement[Annotator],
    aside: Mapping[Annotator, Collection[Annotator]],
    gone: Collection[Annotator],
) -> dict[Annotator, Estimate]:
    """Against those who stayed, or else against those who were there at the time."""
    absent = {*aside, *gone}
    return {
        a: estimate
        for a in agreement.judgments
        if (estimate := agreement.estimate(a, absent) or agreement.estimate(a, aside.get(a, ())))
    }


def _set_aside(
    agreement: Agreement[Annotator], minimum: float, gone: Collection[Annotator]
) -> dict[Annotator, set[Annotator]]:
    """The gone, then those below the minimum, lowest first, each with those who went before."""
    aside: dict[Annotator, set[Annotator]] = {a: set() for a in gone if a in agreement.judgments}
    kappas = {a: agreement.kappa(a, aside) for a in agreement.judgments if a not in aside}
    while low := {a: k for a, k in kappas.items() if k is not None and k < minimum}:
        lowest = min(low, key=low.__getitem__)
        aside[lowest] = set(aside)
        del kappas[lowest]
        for partner in agreement.pairs[lowest].keys() & kappas.keys():
            kappas[partner] = agreement.kappa(partner, aside)
    return aside


def _too_many(going: int, everyone: int, needed: int) -> str:
    if going > MAX_EXCLUDED * everyone:
        return f"{going} of the {everyone} annotators would be excluded."
    if everyone - going < needed:
        return f"Only {everyone - going} annotators would remain, and each item needs {needed}."
    return ""
