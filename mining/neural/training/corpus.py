"""The labelled examples behind the shipped bundle.

Ours are in ../corpus. Labels of real sentences hold only a row number and offsets, and are joined
here to the public files in a data folder.
"""

import csv
import gzip
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from mining.errors import InputError
from mining.kpa import polarity, sentences
from mining.kpa.splits import Split, in_test_half, position, split_of

FOLDER = Path(__file__).parent.parent / "corpus"
REAL_KINDS = ("hotels", "restaurants")


@dataclass
class Concept:
    """A key point of one kind of business, in several wordings."""

    polarity: str
    wordings: list[str]
    implies: int | None


@dataclass(frozen=True)
class Example:
    """A sentence. Where `matches` is given, it makes those concepts of its kind and no others."""

    text: str
    polarity: str
    split: Split = "train"
    kind: str = ""
    verdict: str = ""
    matches: frozenset[int] | None = None
    doubtful: frozenset[int] = field(default_factory=frozenset)
    means: frozenset[int] = field(default_factory=frozenset)


@dataclass(frozen=True)
class Pair:
    """A judged pair. Those of one group draw on the same few dozen key points."""

    kind: str
    group: str
    sentence: str
    key_point: str
    matches: bool
    split: Split


def split_of_kind(kind: str) -> Split:
    """Some invented kinds are held out whole, to show how the models do on unseen businesses."""
    return "test" if kind not in REAL_KINDS and position(kind) >= 0.9 else "train"


def read_rows(path: Path) -> list[dict[str, str]]:
    if not path.is_file():
        raise InputError(f"{path} is missing. docs/models.md lists the files that are needed.")
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


class Corpus:
    def __init__(self, data: Path) -> None:
        self.data = data

    @cached_property
    def reviews(self) -> dict[str, list[dict[str, str]]]:
        return {kind: read_rows(self.data / "reviews" / f"{kind}.csv.gz") for kind in REAL_KINDS}

    @cached_property
    def concepts(self) -> dict[str, dict[int, Concept]]:
        kinds: dict[str, dict[int, Concept]] = defaultdict(dict)
        for row in read_rows(FOLDER / "key_points.csv"):
            implies = int(row["implies"]) if row["implies"] else None
            concept = Concept(row["polarity"], row["wordings"].split(" | "), implies)
            kinds[row["kind"]][int(row["id"])] = concept
        return dict(kinds)

    @cached_property
    def examples(self) -> list[Example]:
        found = [
            Example(row["sentence"], row["polarity"], verdict=row["verdict"])
            for row in read_rows(FOLDER / "quality_seed.csv")
        ]
        found += [
            _example(row, row["sentence"], split_of_kind(row["kind"]))
            for row in read_rows(FOLDER / "invented_sentences.csv")
        ]
        found += [
            _example(row, *self._resolve(row["kind"], row["sentence"]))
            for row in read_rows(FOLDER / "real_sentences.csv.gz")
        ]
        for row in read_rows(FOLDER / "real_verdicts.csv.gz"):
            text, split = self._resolve(row["kind"], row["sentence"])
            found.append(Example(text, row["polarity"], split, verdict=row["verdict"]))
        return found + self.public_sentiment("semeval16") + self.public_sentiment("dynasent")

    @cached_property
    def pairs(self) -> list[Pair]:
        """Judged pairs. Those of dev and test businesses are random samples of best matches."""
        found = []
        for row in read_rows(FOLDER / "real_pairs.csv.gz"):
            sentence, split = self._resolve(row["kind"], row["sentence"])
            key_point, _ = self._resolve(row["kind"], row["key_point"])
            matches = row["matches"] == "1"
            found.append(Pair(row["kind"], row["group"], sentence, key_point, matches, split))
        return found

    @cached_property
    def arguments(self) -> list[Pair]:
        """ArgKP's training split, grouped by topic and stance."""
        claims, points, labels = (
            read_rows(self.data / "argkp" / f"{name}_train.csv")
            for name in ("arguments", "key_points", "labels")
        )
        claim_of = {row["arg_id"]: row for row in claims}
        point_of = {row["key_point_id"]: row["key_point"] for row in points}
        found = []
        for row in labels:
            claim = claim_of[row["arg_id"]]
            texts = claim["argument"], point_of[row["key_point_id"]]
            group = f"{claim['topic']} {claim['stance']}"
            found.append(Pair("argkp", group, *texts, row["label"] == "1", "train"))
        return found

    @cached_property
    def starred(self) -> list[Example]:
        """The training businesses' short reviews, labelled by their stars (paper section 5)."""
        return [
            Example(review["text"], side.word)
            for kind in REAL_KINDS
            for review in self.reviews_of(kind, "train")
            if (side := polarity.of_stars(float(review["stars"])))
            and sentences.count_tokens(review["text"]) <= polarity.SHORT_TOKENS
            and len(sentences.split(review["text"])) <= polarity.SHORT_SENTENCES
        ]

    def reviews_of(self, kind: str, split: Split) -> list[dict[str, str]]:
        return [review for review in self.reviews[kind] if split_of(review["business"]) == split]

    def unlabelled(self, kind: str) -> list[str]:
        """The training businesses' distinct sentences."""
        texts = (review["text"] for review in self.reviews_of(kind, "train"))
        return sorted({text[a:b] for text in texts for a, b in sentences.split(text)})

    def public_sentiment(self, name: str) -> list[Example]:
        """Half of the file, by hash, is held out."""
        return [
            Example(text, row["label"], "test" if in_test_half(text) else "train")
            for row in read_rows(self.data / "sentiment" / f"{name}.csv")
            if (text := row["sentence"])
        ]

    def _resolve(self, kind: str, reference: str) -> tuple[str, Split]:
        row, start, end = map(int, reference.split(":"))
        review = self.reviews[kind][row]
        return review["text"][start:end], split_of(review["business"])


def _example(row: dict[str, str], text: str, split: Split) -> Example:
    def ids(column: str) -> frozenset[int]:
        return frozenset(map(int, row.get(column, "").split()))

    verdict = row.get("verdict", "")
    labels = ids("matches"), ids("doubtful"), ids("means")
    return Example(text, row["polarity"], split, row["kind"], verdict, *labels)
