"""One analysis on one worker and on several, each pinned to a core of its own.

python -m benchmarks.workers FILE [--workers N] [--sentences N] [--profile NAME]

Each run starts from an empty data folder. Under `.ci/with-servers` it uses PostgreSQL and Redis.
"""

import json
import os
import sys
import time
from argparse import ArgumentParser
from contextlib import ExitStack
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.analysis import sliced
from tests import servers
from tests.processes import kpa, working

START = """
from mining.services import jobs
jobs.start("analyse", Domain.objects.get(), {{"profile": {!r}}})
"""
JOB = """
SELECT status, error, CAST(log AS text), CAST(started AS text), CAST(finished AS text)
FROM mining_job WHERE kind = 'analyse' AND finished IS NOT NULL
"""
MATCHES = """
SELECT m.id, m.sentence_id, m.score, w.text FROM mining_match m
LEFT JOIN mining_wording w ON w.id = m.wording_id ORDER BY m.id
"""


def analysed(file: Path, data: Path, cores: list[int], profile: str) -> tuple[float, str]:
    """The job's seconds, and a digest of its matches."""
    for command in (
        ("import_reviews", file, "--domain", "reviews"),
        ("shell", "-c", START.format(profile)),
    ):
        if (run := kpa(data, *command)).returncode:
            sys.exit(run.stderr)
    allowed = os.sched_getaffinity(0)
    with ExitStack() as stack, servers.cursor(data) as cursor:
        for core in cores:
            os.sched_setaffinity(0, {core})
            stack.enter_context(working(data, "gpu"))
        os.sched_setaffinity(0, allowed)
        row = None
        while not row:
            time.sleep(1)
            cursor.execute(JOB)
            row = cursor.fetchone()
        status, error, log, *times = row
        if status != "done":
            sys.exit(error)
        cursor.execute(MATCHES)
        digest = sha256(repr(cursor.fetchall()).encode()).hexdigest()
    for line in (it for it in json.loads(log) if "Shards" in it):
        print(f"  {line.partition(' ')[2]}")
    started, finished = map(datetime.fromisoformat, times)
    return (finished - started).total_seconds(), digest


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--sentences", type=int, default=50_000)
    parser.add_argument("--profile", default="fast")
    options = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    if not 1 < options.workers <= len(cores):
        parser.error(f"--workers must be at least 2, and this machine has {len(cores)} cores")
    with TemporaryDirectory() as scratch:
        file, texts = sliced(options.file, options.sentences, Path(scratch))
        alone, expected = analysed(file, Path(scratch, "one"), cores[:1], options.profile)
        print(f"{len(texts):,} sentences, 1 worker: {alone:.1f} s", flush=True)
        shared, got = analysed(
            file, Path(scratch, "many"), cores[: options.workers], options.profile
        )
    print(f"{options.workers} workers: {shared:.1f} s, {alone / shared:.2f} times as fast")
    if got != expected:
        sys.exit("The matches differ.")
    print("The matches are the same.")


if __name__ == "__main__":
    main()
