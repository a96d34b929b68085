"""The held-out figures of the paper's four trainings, each run by the `train` command.

Options that this script does not know go to every training, such as `--checkpoint`,
`--max-examples`, `--learning-rate` and `--bfloat16`.
"""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import MANAGE, measured

PARTS = ("language_model", "sentiment", "match", "argument_quality")
DOMAIN = ("--domain", "Benchmark")


def main() -> None:
    parser = ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--reviews", default="restaurants", choices=("restaurants", "hotels"))
    options, others = parser.parse_known_args()
    data = options.data
    public = "--data", data, "--sentences", data / "sentiment" / "semeval16.csv"
    # The other two only need a domain to belong to.
    reviews = MANAGE.parent / "mining" / "sample" / "invented_hotels.csv"
    if {"language_model", "sentiment"} & set(options.parts):
        reviews = data / "reviews" / f"{options.reviews}.csv.gz"
    with TemporaryDirectory() as name:
        folder = Path(name)
        measured(folder, "import_reviews", reviews, *DOMAIN)
        for part in options.parts:
            cost, printed = measured(folder, "train", part, *DOMAIN, *public, *others)
            print(f"{printed}  {cost}", flush=True)


if __name__ == "__main__":
    main()
