"""The models' raw scores for the rows of a table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

from mining.errors import InputError
from mining.formats import limits
from mining.formats.tables import read_table
from mining.kpa.matching import Encoded, Scores
from mining.kpa.polarity import Polarity
from mining.neural import profiles
from mining.neural.bundle import Models
from mining.progress import Progress

# Also how often `thorough`, which reads every pair, reports its progress.
_ROWS = 2000

Column = list[str]


@dataclass(frozen=True)
class Task:
    reads: tuple[str, ...]
    adds: tuple[str, ...]
    run: Callable[..., list[Column]]
    """From the models and each column that it reads, encoded, to the columns that it adds."""


def _printed(scores: Scores) -> Column:
    return [f"{score:.6f}" for score in scores.tolist()]


def _match(models: Models, sentences: Encoded, key_points: Encoded) -> list[Column]:
    return [_printed(models.matcher.paired_scores(sentences, key_points))]


def _sentiment(models: Models, sentences: Encoded) -> list[Column]:
    words = [Polarity(value).word for value in models.polarity(sentences)]
    return [*map(_printed, models.sentiment(sentences).T), words]


def _quality(models: Models, sentences: Encoded) -> list[Column]:
    return [_printed(models.key_point_quality(sentences))]


TASKS = {
    "match": Task(("sentence", "key_point"), ("score",), _match),
    "sentiment": Task(("sentence",), ("positive", "negative", "polarity"), _sentiment),
    "quality": Task(("sentence",), ("score",), _quality),
}


def scored_table(
    task: Task, path: Path, profile: str, encoding: str | None, progress: Progress
) -> Iterator[list[str]]:
    """The header and rows, unchanged, with the task's columns added. Empty text gets no score."""
    # A first pass, so that a fault in a late row is reported before any row has been printed.
    total = sum(1 for _ in read_table(path, task.reads, encoding)[1])
    header, rows = read_table(path, task.reads, encoding)
    if not total:
        raise InputError(f"{path.name} has no rows below its header.")
    models = Models(*profiles.read(profile))
    yield [_free_name(name, header) if name in task.adds else name for name in header] + list(
        task.adds
    )
    done = 0
    for batch in limits.batches(rows, _ROWS):
        progress("Scoring", done, total)
        done += len(batch)
        filled = [all(row[name].strip() for name in task.reads) for row in batch]
        texts = [[row[name] for row in compress(batch, filled)] for name in task.reads]
        added = zip(*task.run(models, *map(models.encode, texts)), strict=True)
        for row, scored in zip(batch, filled, strict=True):
            yield [*row.values(), *(next(added) if scored else [""] * len(task.adds))]


def _free_name(name: str, taken: list[str]) -> str:
    """Keeps the user's own `score` or `polarity` column beside the model's."""
    return _free_name(f"input_{name}", taken) if name in taken else name
