"""The time and memory that `import_reviews` takes on SQLite, start-up included.

python -m benchmarks.importing [FILE...] [--yelp REVIEWS]...
"""

import json
import random
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import measured

WORDS = ("the", "room", "staff", "was", "clean", "noisy", "and", "breakfast", "very", "friendly.")
# As in Yelp's own files.
REVIEWS_PER_BUSINESS = 50


def measure(label: str, data: Path, *arguments: str | Path) -> None:
    cost, counts = measured(data, "import_reviews", *arguments, "--domain", "Reviews")
    print(f"  {label}: {cost}. {counts.strip()}", flush=True)


def twice(data: Path, *files: Path) -> None:
    for label in ("into an empty data folder", "the same again"):
        measure(label, data, *files)


def yelp_pair(reviews: int, folder: Path) -> tuple[Path, Path]:
    """Random words in Yelp's shape. One business in ten is a hotel."""
    rng, businesses = random.Random(0), max(1, reviews // REVIEWS_PER_BUSINESS)
    paths = folder / "review.json", folder / "business.json"
    with paths[0].open("w") as file:
        for _ in range(reviews):
            review = {
                "review_id": rng.randbytes(11).hex(),
                "user_id": rng.randbytes(11).hex(),
                "business_id": f"b{rng.randrange(businesses):021}",
                "stars": float(rng.randint(1, 5)),
                "text": " ".join(rng.choices(WORDS, k=90)),
                "date": f"2021-{rng.randint(1, 12):02}-{rng.randint(1, 28):02} 12:30:00",
            }
            print(json.dumps(review), file=file)
    with paths[1].open("w") as file:
        for n in range(businesses):
            kind = "Restaurants" if n % 10 else "Hotels"
            business = {"business_id": f"b{n:021}", "name": f"Place {n}", "categories": kind}
            print(json.dumps(business), file=file)
    return paths


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    parser.add_argument(
        "--yelp", type=int, action="append", default=[], metavar="REVIEWS", help="a synthetic pair"
    )
    options = parser.parse_args()
    if not (options.files or options.yelp):
        parser.error("give a file or --yelp")
    for file in options.files:
        print(file.name)
        with TemporaryDirectory() as folder:
            twice(Path(folder), file)
    for reviews in options.yelp:
        with TemporaryDirectory() as folder:
            pair = yelp_pair(reviews, Path(folder))
            print(f"Synthetic Yelp pair: {reviews:,} reviews, {pair[0].stat().st_size >> 20:,} MB")
            twice(Path(folder) / "all", *pair)
            measure("one category in ten", Path(folder) / "some", *pair, "--category", "Hotels")


if __name__ == "__main__":
    main()
