"""The public data that the paper's models are trained on, in the layout it is published in."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from mining.errors import InputError
from mining.formats import limits
from mining.formats.cleaning import clean_key
from mining.formats.tables import read_table
from mining.kpa.polarity import OPINIONS, Polarity
from mining.kpa.shared_task import Pair

Value = TypeVar("Value")

ARGKP_FILES = tuple(
    f"argkp/{kind}_{split}.csv"
    for split in ("train", "dev", "test")
    for kind in ("arguments", "key_points", "labels")
)
ARGQ_FILES = ("argq/train.csv", "argq/test.csv")
SENTENCES_FILE = "sentences.csv"


def find(folder: Path, name: str) -> Path | None:
    """The file, as it is or gzipped."""
    return next((it for it in (folder / name, folder / f"{name}.gz") if it.is_file()), None)


def require(folder: Path, *names: str) -> list[Path]:
    found = {name: find(folder, name) for name in names}
    if missing := [name for name, path in found.items() if path is None]:
        raise InputError(
            f"The training data is not in {folder}: it lacks {', '.join(missing)}. The manual's "
            "page on the paper's training describes these files."
        )
    return [path for path in found.values() if path]


def read_argkp(folder: Path, split: str) -> list[Pair]:
    """Every argument with every key point of its topic and stance."""
    arguments, key_points, labelled = require(
        folder, *(name for name in ARGKP_FILES if name.endswith(f"_{split}.csv"))
    )
    groups = defaultdict(list)
    for row, group in _grouped(key_points, "key_point_id", "key_point"):
        groups[group].append((row["key_point_id"], row["key_point"]))
    asked = list(_grouped(arguments, "arg_id", "argument"))
    if sum(len(groups[group]) for _, group in asked) > limits.TRAINING_PAIRS:
        raise InputError(
            f"{arguments.name} and {key_points.name} make more than {limits.TRAINING_PAIRS:,} "
            "pairs. Divide them into more topics."
        )
    labels = {
        (row["arg_id"], row["key_point_id"]): label
        for row, label in _rows(labelled, ("arg_id", "key_point_id", "label"), _match, "0 or 1")
    }
    pairs = [
        Pair(row["arg_id"], row["argument"], text, group, labels.pop((row["arg_id"], key), None))
        for row, group in asked
        for key, text in groups[group]
    ]
    if labels:
        argument, key_point = next(iter(labels))
        raise InputError(
            f"{labelled.name} pairs “{argument}” with “{key_point}”, but {arguments.name} and "
            f"{key_points.name} do not have these under one topic and stance."
        )
    if not {True, False} <= {pair.label for pair in pairs}:
        raise InputError(f"{labelled.name} must hold matches and non-matches of {arguments.name}.")
    return pairs


def read_argq(folder: Path, split: str) -> list[tuple[str, float]]:
    (path,) = require(folder, f"argq/{split}.csv")
    rows = _rows(path, ("argument", "WA"), _share, "a number from 0 to 1")
    found = [(row["argument"], quality) for row, quality in rows]
    if len({quality for _, quality in found}) < 2:
        raise InputError(f"{path.name} must hold arguments of different quality.")
    return found


def read_sentences(path: Path) -> list[tuple[str, Polarity]]:
    """Those of mixed sentiment are left out, since no one answer is right for them."""
    rows = _rows(path, ("sentence", "label"), _polarity, "positive, negative, neutral or mixed")
    found = [(row["sentence"], polarity) for row, polarity in rows if polarity is not None]
    if not set(OPINIONS) <= {polarity for _, polarity in found}:
        raise InputError(f"{path.name} must hold positive and negative sentences.")
    return found


def _grouped(path: Path, *columns: str) -> Iterator[tuple[dict[str, str], tuple[str, str]]]:
    for row, stance in _rows(path, (*columns, "topic", "stance"), _stance, "1 or -1"):
        yield row, (row["topic"], stance)


def _rows(
    path: Path, columns: tuple[str, ...], parse: Callable[[str], Value], expected: str
) -> Iterator[tuple[dict[str, str], Value]]:
    """Each row, with the value in the last of the columns."""
    for number, cells in enumerate(read_table(path, columns, most=limits.TRAINING_DATA)[1], 1):
        row = {name: clean_key(cells[name]) for name in columns}
        where = f"Row {number:,} of {path.name}"
        if empty := [name for name in columns[:-1] if not row[name]]:
            raise InputError(f"{where} has no {empty[0]}. Fill it in, or remove the row.")
        try:
            value = parse(row[columns[-1]])
        except (KeyError, ValueError):
            raise InputError(f"{where}: {columns[-1]} must be {expected}.") from None
        yield row, value


def _number(cell: str) -> float:
    """None of these reaches 1,000, so a comma is a decimal one."""
    return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))


def _stance(cell: str) -> str:
    return {1.0: "1", -1.0: "-1"}[_number(cell)]


def _match(cell: str) -> bool:
    return {0.0: False, 1.0: True}[_number(cell)]


def _share(cell: str) -> float:
    if not 0 <= (value := _number(cell)) <= 1:
        raise ValueError(cell)
    return value


def _polarity(cell: str) -> Polarity | None:
    return None if cell.lower() in ("mixed", "conflict") else Polarity[cell.upper()]
