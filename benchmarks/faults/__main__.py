"""Kill everything, over and over, while people work. Then check that nothing was lost.

python -m benchmarks.faults [FILE] [--setup embedded|servers] [--faults N] [--seed N] [--keep DIR]

Fifty simulated annotators label and an analyst edits a draft, while one domain imports, one
retrains and one is mined, each again and again. FILE is a CSV with business and text columns.
`servers` needs Debian's postgresql and redis-server, and starts its own on loopback.
"""

import csv
import io
import json
import sys
import time
from argparse import ArgumentParser, Namespace
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random
from threading import Event

import psutil

from benchmarks import retraining
from benchmarks.analysis import sliced
from benchmarks.commands import RESTAURANTS
from benchmarks.faults import people, verdict
from benchmarks.faults.installation import Installation, installed
from mining.neural.training.corpus import read_rows

ANNOTATORS = 50
SENTENCES = 5000
FAULTS = ("web", "default", "gpu", "interactive", "job", "broker", "database")
SETTLE_SECONDS = 120
INSIDE = "benchmarks.faults.inside"


def strike(kpa: Installation, fault: str, random: Random) -> None:
    if fault == "job":
        for process in running_jobs(kpa):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        return
    # The embedded database and broker live in every process, so all of those die at once.
    victims = [kpa.services[fault]] if fault in kpa.services else list(kpa.services.values())
    for service in victims:
        service.kill()
    if fault == "broker":
        for file in (kpa.folder / "data").glob("broker.sqlite3*"):
            file.unlink()
    time.sleep(random.uniform(0, 3))
    for service in victims:
        service.start()


def running_jobs(kpa: Installation) -> list[psutil.Process]:
    found = []
    for process in (*kpa.services["default"].family(), *kpa.services["gpu"].family()):
        with suppress(psutil.NoSuchProcess):
            found += [process] if "run_job" in process.cmdline() else []
    return found


def havoc(kpa: Installation, count: int, random: Random) -> None:
    faults, during_jobs = list(islice(cycle(FAULTS), count)), 0
    random.shuffle(faults)
    for fault in faults:
        kpa.run_for(random.uniform(3, 7))
        deadline = time.monotonic() + 45
        while not running_jobs(kpa) and time.monotonic() < deadline:
            kpa.run_for(0.2)
        time.sleep(random.uniform(0, 3))
        during_jobs += bool(running_jobs(kpa))
        print(f"kill -9 {fault}", file=sys.stderr, flush=True)
        strike(kpa, fault, random)
    print(
        f"Faults: {count}, {during_jobs} while a job ran: {dict(sorted(Counter(faults).items()))}"
    )


def renamed(rows: list[dict[str, str]], turn: int) -> bytes:
    """The same reviews, of new businesses."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(row | {"business": f"{row['business']} {turn}"} for row in rows)
    return text.getvalue().encode()


def measure(kpa: Installation, options: Namespace) -> list[str]:
    file, _ = sliced(options.file, SENTENCES, kpa.folder)
    rows = read_rows(file)
    names = ("Growing", retraining.DOMAIN, "Mined")
    for name in names:
        kpa.run("analyze", file, "--domain", name, "--out", kpa.folder / "out")
    kpa.call("benchmarks.retraining", "label()")
    key, token = kpa.call(INSIDE, "prepare()").split()
    kpa.start_kpa()
    annotators = [people.Annotator(kpa.url, key) for _ in range(ANNOTATORS)]
    analysts = [people.Analyst(kpa.url, token, it.lower().replace(" ", "-")) for it in names]
    growing, retrained, mined = analysts
    starts = (
        lambda turn: growing.upload("more.csv", renamed(rows, turn)),
        lambda turn: retrained.api("models/retrain/", {"trainer": "head", "seed": turn})["id"],
        lambda _: mined.api("analyses/", {})["id"],
    )
    work = [
        *(annotator.work for annotator in annotators),
        *(partial(it.keep_busy, start) for it, start in zip(analysts, starts, strict=True)),
        partial(mined.edit, mined.api("drafts/", {"version": 1})),
    ]
    over = Event()
    with ThreadPoolExecutor(len(work)) as pool:
        working = [pool.submit(it, over) for it in work]
        try:
            havoc(kpa, options.faults, Random(options.seed))
            # Everyone meets the installation whole once more.
            kpa.run_for(10)
        finally:
            over.set()
    problems = [f"Someone gave up: {it.exception()!r}" for it in working if it.exception()]
    deadline = time.monotonic() + SETTLE_SECONDS
    while any(it.active_jobs() for it in analysts) and time.monotonic() < deadline:
        time.sleep(1)
    stored = json.loads(kpa.call(INSIDE, "read_back()"))
    problems += [
        *verdict.judgments(annotators, stored),
        *verdict.edits(mined, stored),
        *verdict.jobs(analysts, stored),
        *stored["damage"],
    ]
    for name, analyst in zip(names, analysts, strict=True):
        problems += verdict.summaries(name, analyst, retrained=analyst is retrained)
    if stored["reviews"]["growing"] % stored["reviews"]["mined"]:
        problems.append("An import was stored in part")
    print(f"Processes that ended by themselves and were started again: {kpa.revived}")
    print(f"Server errors that people met, by status: {dict(people.refusals)}")
    return problems + ["A request failed without naming a cause"] * (500 in people.refusals)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?", default=RESTAURANTS, metavar="FILE")
    parser.add_argument("--setup", choices=("embedded", "servers"), help="by default both")
    parser.add_argument("--faults", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="for the data and the logs")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    problems = []
    for setup in [options.setup] if options.setup else ["embedded", "servers"]:
        print(f"\nSet-up: {setup}", flush=True)
        people.refusals.clear()
        with installed(options.keep and options.keep / setup) as kpa:
            if setup == "servers":
                kpa.start_servers()
            problems += [f"{setup}: {problem}" for problem in measure(kpa, options)]
    sys.exit("\n".join(problems) or 0)


if __name__ == "__main__":
    main()
