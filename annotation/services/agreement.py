"""Annotator-κ and labels for a file of judgments, in the paper's one pass."""

import re
from dataclasses import dataclass
from pathlib import Path

from annotation.crowd.dawid_skene import dawid_skene
from annotation.crowd.kappa import MIN_PARTNERS, MIN_SHARED, Agreement, task_average
from annotation.crowd.majority import majority
from annotation.formats.answers import Answers
from mining.errors import InputError
from mining.formats.exports import csv_lines

METHODS = ("majority", "dawid-skene")


@dataclass(frozen=True)
class Report:
    judgments: dict[str, int]
    kappas: dict[str, float | None]
    excluded: set[str]
    labels: dict[str, tuple[list[str], float]]
    """Each item's leading answers, which are several in a tie, and the confidence in each."""

    @property
    def mean_kappa(self) -> float | None:
        return task_average(self.kappas.values())


def measure(answers: Answers, method: str, min_kappa: float) -> Report:
    agreement = Agreement.of(answers.rows)
    kappas = {annotator: agreement.kappa(annotator) for annotator in agreement.judgments}
    labels = {}
    if method == "dawid-skene":
        for item, shares in dawid_skene(answers.rows).items():
            best = max(shares.values())
            labels[item] = (sorted(a for a, share in shares.items() if share == best), best)
        return Report(agreement.judgments, kappas, set(), labels)
    excluded = {a for a, kappa in kappas.items() if kappa is not None and kappa < min_kappa}
    votes: dict[str, list[str]] = {item: [] for item, _, _ in answers.rows}
    for item, annotator, answer in answers.rows:
        if annotator not in excluded:
            votes[item].append(answer)
    for item, vote in zip(votes, map(majority, votes.values()), strict=True):
        labels[item] = (vote.leaders, float(vote.share))
    return Report(agreement.judgments, kappas, excluded, labels)


def write(report: Report, folder: Path) -> None:
    annotators = (
        (a, report.judgments[a], k if k is None else round(k, 6), str(a in report.excluded).lower())
        for a, k in report.kappas.items()
    )
    labels = (
        (item, _plain(leaders[0]) if leaders else "", round(confidence, 6))
        for item, (leaders, confidence) in report.labels.items()
    )
    tables = {
        "annotators.csv": csv_lines(("annotator", "judgments", "kappa", "excluded"), annotators),
        "labels.csv": csv_lines(("item", "answer", "confidence"), labels),
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, lines in tables.items():
            (folder / name).write_text("".join(lines), "utf-8", newline="")
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error


def notes(answers: Answers, report: Report) -> list[str]:
    """What a reader of the two files might otherwise miss."""
    defined = sum(kappa is not None for kappa in report.kappas.values())
    leaders = [len(leaders) for leaders, _ in report.labels.values()]
    counts = {
        "Rows skipped for having no answer": answers.blank,
        "Rows skipped as an annotator's second answer to an item": answers.repeated,
        "Annotators left out of the labels": len(report.excluded),
        "Ties, given the first answer in alphabetical order": sum(n > 1 for n in leaders),
        "Items without a label, since all their annotators were left out": leaders.count(0),
    }
    return [
        f"{len(answers.rows):,} judgments of {len(report.labels):,} items.",
        f"Kappa is defined for {defined:,} of {len(report.kappas):,} annotators"
        + (
            f", with a mean of {report.mean_kappa:.4f}."
            if defined
            else f". It needs {MIN_PARTNERS} partners who each share {MIN_SHARED} items."
        ),
        *(f"{what}: {count:,}." for what, count in counts.items() if count),
    ]


def _plain(answer: str) -> str | int:
    """As a number, -1 escapes the apostrophe that guards against formulas."""
    return int(answer) if re.fullmatch(r"-[1-9][0-9]{0,8}", answer) else answer
