"""The time and memory that `analyze` takes, from a file and an empty data folder to summaries.

python -m benchmarks.analysis FILE... [--sentences N] [--bertopic PYTHON] [--keep DIR]
python -m benchmarks.analysis FILE... --growth [--sentences N]

`--growth` takes 100,000 sentences by default. It prints what ten times the input, 1% more reviews
and a re-mine cost: of the jobs themselves, and of whole commands with their start-up.
"""

import csv
import json
import sqlite3
import subprocess
import time
from argparse import ArgumentParser
from contextlib import closing
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.commands import measured
from mining.kpa import sentences, splits
from mining.neural.training.corpus import read_rows

# Its imports and model loading are left out; ours are not. The second fit has Numba compiled.
BERTOPIC = """
import json, sys, time
from bertopic import BERTopic
from sentence_transformers import SentenceTransformer
texts, encoder = json.load(sys.stdin), SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
for run in ("first fit", "second fit"):
    start = time.perf_counter()
    BERTopic(embedding_model=encoder).fit_transform(texts)
    print(f"  BERTopic, {run}: {time.perf_counter() - start:.1f} s")
"""


def analyze(file: Path, data: Path, label: str) -> None:
    name = file.name.partition(".")[0]
    cost, printed = measured(data, "analyze", file, "--domain", name, "--out", data / name)
    print(f"  {label}: {cost}")
    print(f"    {printed.splitlines()[-3]}", flush=True)


def sliced(file: Path, count: int, folder: Path) -> tuple[Path, list[str]]:
    """A file of reviews drawn by hash until they hold this many sentences, and those sentences."""
    rows = sorted(read_rows(file), key=lambda row: splits.position(row["text"]))
    path, texts = folder / f"{file.name.partition('.')[0]}.csv", []
    with path.open("w", encoding="utf-8", newline="") as output:
        writer = csv.DictWriter(output, list(rows[0]))
        writer.writeheader()
        for row in rows:
            if len(texts) < count:
                writer.writerow(row)
                texts += [row["text"][start:end] for start, end in sentences.split(row["text"])]
    return path, texts


class Cost(NamedTuple):
    jobs: list[float]
    """The seconds of the import and of the analysis."""
    command: float

    def against(self, other: "Cost") -> tuple[float, float]:
        return sum(self.jobs) / sum(other.jobs), self.command / other.command

    def __str__(self) -> str:
        return "import {:.1f} s, analysis {:.1f} s, command {:.1f} s".format(
            *self.jobs, self.command
        )


def timed(data: Path, command: str, file: Path) -> Cost:
    out = ("--out", data / "out") if command == "analyze" else ()
    start = time.perf_counter()
    measured(data, command, file, "--domain", "growth", *out)
    seconds = time.perf_counter() - start
    with closing(sqlite3.connect(data / "kpa.sqlite3")) as database:
        rows = database.execute("SELECT started, finished FROM mining_job ORDER BY id").fetchall()
    spans = [map(datetime.fromisoformat, row) for row in rows[-2:]]
    return Cost([(finished - started).total_seconds() for started, finished in spans], seconds)


def growth(whole: Path, count: int, folder: Path) -> None:
    files = {}
    for name, size in (("tenth", count // 10), ("all", count), ("more", count + count // 100)):
        (folder / name).mkdir()
        files[name], _ = sliced(whole, size, folder / name)
    # The slices begin alike, so what the longest has beyond the other is new.
    known, longest = (files[name].read_bytes() for name in ("all", "more"))
    files["more"].write_bytes(known.splitlines(keepends=True)[0] + longest[len(known) :])
    print(f"{whole.name} ({count:,} sentences)")
    tenth = timed(folder / "small", "analyze", files["tenth"])
    print(f"  a tenth of them: {tenth}", flush=True)
    first = timed(folder / "data", "analyze", files["all"])
    print(f"  all of them: {first}", flush=True)
    more = timed(folder / "data", "import_reviews", files["more"])
    print(f"  1% more: {more}", flush=True)
    again = timed(folder / "data", "analyze", files["more"])
    print(f"  A re-mine, with its matching, takes {again.jobs[1]:.1f} s.")
    for sentence, ratios in (
        (
            "Ten times the input takes {:.1f} times as long ({:.1f} as commands).",
            first.against(tenth),
        ),
        ("1% more reviews cost {:.1%} ({:.1%} as commands).", more.against(first)),
    ):
        print(" ", sentence.format(*ratios))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--sentences", type=int, help="use a slice of a CSV with a text column")
    parser.add_argument("--bertopic", metavar="PYTHON", help="an interpreter that has BERTopic")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new data folder, to keep")
    parser.add_argument("--growth", action="store_true", help="measure how the cost grows")
    options = parser.parse_args()
    if options.bertopic and not options.sentences:
        parser.error("--bertopic needs --sentences")
    for whole in options.files:
        with TemporaryDirectory() as folder:
            if options.growth:
                growth(whole, options.sentences or 100_000, Path(folder))
                continue
            file, texts = whole, []
            if options.sentences:
                file, texts = sliced(whole, options.sentences, Path(folder))
            print(whole.name, f"({len(texts):,} sentences)" if texts else "")
            for label in ("analyze", "analyze again, with its vectors cached"):
                analyze(file, options.keep or Path(folder) / "data", label)
            if options.bertopic:
                subprocess.run(
                    [options.bertopic, "-c", BERTOPIC],
                    input=json.dumps(texts),
                    text=True,
                    check=True,
                )


if __name__ == "__main__":
    main()
