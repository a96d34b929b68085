"""Comparing what people were told with what is stored."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from benchmarks.faults.people import Analyst, Annotator

Stored = dict[str, Any]


def judgments(annotators: list[Annotator], stored: Stored) -> Iterator[str]:
    promised = {pk: it for annotator in annotators for pk, it in annotator.acknowledged.items()}
    found = {int(pk): rows for pk, rows in stored["judgments"].items()}
    lost = sum(answers not in found.get(pk, ()) for pk, answers in promised.items())
    doubled = sum(len(rows) > 1 for rows in found.values())
    print(f"Judgments: {len(promised):,} acknowledged, {lost} lost, {doubled} doubled")
    if lost or doubled or found.keys() - promised.keys():
        yield "The stored judgments are not the acknowledged ones"


def edits(editor: Analyst, stored: Stored) -> Iterator[str]:
    promised, found = Counter(editor.edits), Counter(stored["edits"])
    lost, doubled = (promised - found).total(), (found - promised).total()
    print(f"Edits: {promised.total():,} acknowledged, {lost} lost, {doubled} doubled")
    if editor.edits != stored["edits"]:
        yield "The stored edits are not the acknowledged ones"


def jobs(analysts: list[Analyst], stored: Stored) -> Iterator[str]:
    rows = stored["jobs"]
    ends = Counter(f"{job['kind']} {job['status']} {job['error']}".strip() for job in rows)
    print(f"Jobs: {len(rows)}, of which {sum(job['attempts'] > 1 for job in rows)} started again")
    for end, number in sorted(ends.items()):
        print(f"  {number} {end}")
    for job in rows:
        if job["status"] != "done" and not (job["status"] == "failed" and job["error"]):
            yield f"Job {job['id']} is {job['status']}"
        if "went wrong" in job["error"]:
            yield f"Job {job['id']} failed without naming a cause"
    for lost in set().union(*(it.jobs for it in analysts)) - {job["id"] for job in rows}:
        yield f"Job {lost} is gone"


def summaries(name: str, analyst: Analyst, *, retrained: bool) -> Iterator[str]:
    """Each import brings the same reviews, so every whole summary is a multiple of the first.

    A retrained model changes the key points, and then an analysis must at least never change.
    """
    first, wrong = {}, 0
    for summary in analyst.summaries:
        model = first.setdefault(summary["analysis"] if retrained else None, summary)
        times, rest = divmod(summary["reviews"], analyst.summaries[0]["reviews"])
        expected = {text: times * reviews for text, reviews in _counts(model).items()}
        wrong += bool(rest or not times or not expected or _counts(summary) != expected)
    distinct = len({(it["analysis"], it["reviews"]) for it in analyst.summaries})
    print(f"{name}: {len(analyst.summaries):,} readings of {distinct} summaries, {wrong} not whole")
    if wrong:
        yield f"{name} showed a half-written summary"


def _counts(summary: dict[str, Any]) -> dict[str, int]:
    return {it["text"]: it["reviews"] for it in summary["positive"] + summary["negative"]}
