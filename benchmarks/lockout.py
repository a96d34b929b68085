"""How long annotators wait on SQLite while a large file is imported, analysed and matched again.

python -m benchmarks.lockout [FILE] [--keep DIR]

Fifty simulated annotators each answer about once a second. With `--keep`, DIR/data may already hold
the file's vectors, which makes the analysis write faster and so is the harder case.
"""

import sys
import time
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import numpy as np

from benchmarks.commands import RESTAURANTS
from benchmarks.faults import people
from benchmarks.faults.installation import installed

ANNOTATORS = 50
TARGET_MS = 500
IDLE_SECONDS = 10


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?", default=RESTAURANTS, metavar="FILE")
    parser.add_argument("--keep", type=Path, metavar="DIR")
    options = parser.parse_args()
    with installed(options.keep) as kpa, ThreadPoolExecutor(ANNOTATORS) as pool:
        key, token = kpa.call("benchmarks.faults.inside", "prepare()").split()
        kpa.start_kpa()
        name = {"name": f"Large {time.time():.0f}"}
        domain = people.call(f"{kpa.url}/api/v1/domains/", name, Authorization=f"Bearer {token}")
        analyst = people.Analyst(kpa.url, token, domain["slug"])
        annotators, over = [people.Annotator(kpa.url, key) for _ in range(ANNOTATORS)], Event()
        working = [pool.submit(annotator.work, over) for annotator in annotators]
        content = options.file.read_bytes()
        phases = {
            "Idle": lambda: time.sleep(IDLE_SECONDS),
            "Import": lambda: analyst.upload(options.file.name, content, analyse=False),
            "Analysis": lambda: analyst.api("analyses/", {}),
            "Matching again": lambda: analyst.api("analyses/", {"mine": False}),
            "Again, and removing the oldest": lambda: analyst.api("analyses/", {"mine": False}),
        }
        spans = {}
        try:
            for phase, start in phases.items():
                began = time.monotonic()
                start()
                while analyst.active_jobs():
                    time.sleep(0.5)
                spans[phase] = began, time.monotonic()
        finally:
            over.set()
        for future in working:
            future.result()
        if {job["status"] for job in analyst.api("jobs/")["results"]} != {"done"}:
            sys.exit("A job failed.")
    sent, waits = np.array([it for annotator in annotators for it in annotator.waits]).T
    print(f"{'During':<32}{'seconds':>8}{'answers':>9}{'median':>8}{'p95':>8}{'slowest':>9}")
    worst = 0.0
    for phase, (began, ended) in spans.items():
        own = 1000 * waits[(began <= sent) & (sent < ended)]
        median, p95, slowest = np.percentile(own, [50, 95, 100])
        print(
            f"{phase:<32}{ended - began:>8.0f}{len(own):>9}{median:>8.0f}{p95:>8.0f}{slowest:>9.0f}"
        )
        worst = max(worst, p95)
    sys.exit(0 if worst < TARGET_MS else f"The target of {TARGET_MS} ms was missed.")


if __name__ == "__main__":
    main()
