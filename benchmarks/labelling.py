"""Time the submit-and-next cycle over HTTP, against a real `serve` with its quality control.

Eight simulated annotators judge invented items with no thinking time, on a new connection each
time, with the default batches and checks. Starting each further batch is inside the time.
"""

import json
import os
import statistics
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

import django
import psutil

from tests.processes import kpa, serving

ANNOTATORS = 8
WARM_UP_SECONDS = 2
FULL = 2  # SQLite's `synchronous` level at which a commit waits for the disk.


def answers(number: int) -> dict[str, str]:
    from annotation.crowd.tasks import QUALITY

    return {q.name: q.values[number % len(q.values)] for q in QUALITY.questions}


def choose(item: dict[str, Any]) -> dict[str, str]:
    """By the item's text, so that they agree and nobody is excluded."""
    return answers(sum(item["text"].encode()))


def seed(items: int, finished: int) -> Any:
    """Runs in the benchmark's own installation. Earlier workers did a thousand items each."""
    from django.db import connection
    from django.utils import timezone

    from annotation.models import Batch, Judgment, Lease
    from mining.services.bulk import insert_rows
    from tests.annotators import running_campaign

    assert connection.cursor().execute("PRAGMA synchronous").fetchone() == (FULL,)  # noqa: S101
    campaign = running_campaign(items, "quality", check_share=0.08, sandbox=True)
    done = campaign.items.filter(role="regular", position__lt=finished)
    ids, now = list(done.values_list("pk", flat=True)), f"{timezone.now():%Y-%m-%d %H:%M:%S}"
    fields = ("campaign", "participant", "batch", "item", "answers")
    fields += ("kept", "superseded", "answered", "created")
    for start in range(0, finished, 1000):
        work = [(item, json.dumps(answers(item))) for item in ids[start : start + 1000]]
        for seat in range(campaign.judgments_per_item):
            who = campaign.participants.create(source="simulated", external_id=f"{start}-{seat}")
            batch = who.batches.create(size=len(work), done=len(work), exit="completed").pk
            insert_rows(
                Lease, ("batch", "item", "state"), ((batch, i, "answered") for i, _ in work)
            )
            rows = ((campaign.pk, who.pk, batch, *pair, True, False, now, now) for pair in work)
            insert_rows(Judgment, fields, rows)
    Batch.objects.update(started=timezone.now() - timedelta(days=1))
    done.update(kept=campaign.judgments_per_item)
    campaign.stale, campaign.reviewed_to = False, campaign.judgments.count()
    campaign.save()
    print(campaign.key)
    return campaign


def count() -> None:
    from annotation.models import Judgment

    print(Judgment.objects.exclude(participant__source="simulated").count())


def in_installation(folder: Path, call: str) -> str:
    code = f"from benchmarks import labelling; labelling.{call}"
    ran = kpa(folder, "shell", "--no-imports", "--command", code)
    if ran.returncode:
        sys.exit(ran.stderr)
    return ran.stdout.strip()


@contextmanager
def installation(items: int, finished: int) -> Iterator[tuple[Any, str]]:
    """A server, and its campaign's key. The folder is on a disk, which /tmp need not be."""
    with tempfile.TemporaryDirectory(prefix="kpa-benchmark-", dir="/var/tmp") as name:
        key = in_installation(Path(name), f"seed({items}, {finished})")
        with serving(Path(name)) as server:
            yield server, key


def drive(annotators: list[Any], seconds: float) -> list[float]:
    """How long each cycle took."""
    deadline = time.perf_counter() + seconds

    def work(annotator: Any) -> Iterator[float]:
        while (began := time.perf_counter()) < deadline:
            if annotator.standing["stage"] == "ended":
                annotator.begin()
            annotator.answer(choose)
            yield time.perf_counter() - began

    with ThreadPoolExecutor(len(annotators)) as pool:
        return [took for own in pool.map(list, map(work, annotators)) for took in own]


def measure(items: int, finished: int, seconds: float) -> float:
    from tests.annotators import HttpAnnotator

    with installation(items, finished) as (server, key):
        annotators = [HttpAnnotator(server.url, key) for _ in range(ANNOTATORS)]
        warm_up = drive(annotators, WARM_UP_SECONDS)
        web = psutil.Process(server.process.pid)
        cpu, began = sum(web.cpu_times()[:2]), time.perf_counter()
        cycles = drive(annotators, seconds)
        rate = len(cycles) / (time.perf_counter() - began)
        cpu = sum(web.cpu_times()[:2]) - cpu
        stored = int(in_installation(server.data_dir, "count()"))
    print(
        f"{items:,} items, {finished:,} finished: {rate:.0f} cycles/s, "
        f"median {statistics.median(cycles) * 1000:.1f} ms, "
        f"p95 {statistics.quantiles(cycles, n=20)[-1] * 1000:.1f} ms, "
        f"web CPU {cpu / len(cycles) * 1000:.2f} ms a cycle; "
        f"{len(warm_up) + len(cycles):,} acknowledged, {stored:,} stored",
        flush=True,
    )
    return rate


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20, help="for each size; default 20")
    seconds = parser.parse_args().seconds
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    small, large = measure(20_000, 0, seconds), measure(200_000, 100_000, seconds)
    print(f"The larger campaign takes {small / large:.2f} times as long a cycle.")


if __name__ == "__main__":
    main()
