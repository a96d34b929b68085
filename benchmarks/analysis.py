"""The time and memory that `analyze` takes, from a file and an empty data folder to summaries.

python -m benchmarks.analysis FILE... [--sentences N] [--bertopic PYTHON] [--keep DIR]
"""

import csv
import json
import subprocess
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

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
    print(f"    {printed.splitlines()[-2]}", flush=True)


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


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--sentences", type=int, help="use a slice of a CSV with a text column")
    parser.add_argument("--bertopic", metavar="PYTHON", help="an interpreter that has BERTopic")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new data folder, to keep")
    options = parser.parse_args()
    if options.bertopic and not options.sentences:
        parser.error("--bertopic needs --sentences")
    for whole in options.files:
        with TemporaryDirectory() as folder:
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
