"""An analysis's sentences with an opinion, as arrays on disk that any key point can be tried on.

The matching writes them as it goes, since it has the sentences' side of the matcher at hand. So a
preview has nothing to compute first. Only a domain's current analysis keeps them.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from pathlib import Path
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from mining.kpa.matching import Scores
from mining.kpa.polarity import OPINIONS
from mining.models import Analysis, Domain
from mining.services import files

Facts = NDArray[np.void]

FACTS = np.dtype(
    [(name, "<i8") for name in ("sentence", "review", "business", "digest", "tokens")]
    + [(name, "<f4") for name in ("argument_quality", "key_point_quality")]
)
# Each sentence and phrasing of the analysis's own set that reach the threshold together.
HITS = np.dtype([("row", "<i4"), ("phrasing", "<i4"), ("product", "<f4")])
_ROWS = 8192
_FILES = [f"{it.word}.{kind}" for it in OPINIONS for kind in ("facts", "sides", "hits")]


class Writer:
    """Makes an analysis's files on a local disk."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        for name in _FILES:
            (folder / name).touch()

    def append(self, polarity: str, facts: Facts, sides: Scores, hits: Facts) -> None:
        """The rows of `hits` are numbered within `facts`."""
        hits = hits.copy()
        hits["row"] += (self._folder / f"{polarity}.facts").stat().st_size // FACTS.itemsize
        arrays = {"facts": facts, "sides": sides.astype("<f4", copy=False), "hits": hits}
        for kind, array in arrays.items():
            path = self._folder / f"{polarity}.{kind}"
            # Not `tofile`, whose error does not say that the disk is full.
            with path.open("ab") as file:
                file.write(np.ascontiguousarray(array).data)
            # Even if it gained nothing, or in a long job it would be taken for abandoned.
            path.touch()


@contextmanager
def writing(analysis: Analysis) -> Iterator[Writer]:
    """Give the analysis a new folder, without saving it. That is stored when the block ends."""
    analysis.opinions = f"opinions/{analysis.domain_id}/{uuid4().hex}"
    with files.staged(analysis.opinions) as folder:
        yield Writer(folder)


def present(analysis: Analysis) -> bool:
    names = {f"{analysis.opinions}/{name}" for name in _FILES}
    return bool(analysis.opinions) and names <= set(files.names(analysis.opinions))


@contextmanager
def forking(analysis: Analysis, without: Sequence[int]) -> Iterator[Writer]:
    """Like `writing`, but starting from the analysis's folder less some reviews.

    Readers of the old folder so never see it change. A sentence is copied about a thousand times
    as fast as it is encoded.
    """
    old = copy(analysis)
    with writing(analysis) as writer:
        for polarity in (it.word for it in OPINIONS):
            (facts, sides), known = read(old, polarity), hits(old, polarity)
            stays = ~np.isin(facts["review"], without)
            known = known[stays[known["row"]]]
            known["row"] = (stays.cumsum() - 1)[known["row"]]
            writer.append(polarity, facts[stays], sides[:0], known)
            for start in range(0, len(facts), _ROWS):
                part, kept = sides[start : start + _ROWS], stays[start : start + _ROWS]
                writer.append(polarity, facts[:0], part if kept.all() else part[kept], known[:0])
        yield writer
    # A ledger catches up from where it was, and so is worth taking along.
    with suppress(FileNotFoundError):
        files.copy(ledger_name(old), ledger_name(analysis))


def ledger_name(analysis: Analysis) -> str:
    """Beside the analysis's other arrays, so that it is deleted with them."""
    return f"{analysis.opinions}/ledger-{analysis.pk}.npz"


def read(analysis: Analysis, polarity: str) -> tuple[Facts, Scores]:
    """The facts in memory and the sides mapped, row for row."""
    facts = np.fromfile(files.local(f"{analysis.opinions}/{polarity}.facts"), FACTS)
    if not len(facts):
        return facts, np.empty((0, 0), np.float32)
    sides = np.memmap(files.local(f"{analysis.opinions}/{polarity}.sides"), "<f4", "r")
    return facts, np.asarray(sides).reshape(len(facts), -1)


def hits(analysis: Analysis, polarity: str) -> Facts:
    """Rows and phrasings are numbered within the polarity."""
    return np.fromfile(files.local(f"{analysis.opinions}/{polarity}.hits"), HITS)


def discard_old(domain: Domain) -> None:
    current = Domain.objects.values_list("analysis__opinions", flat=True).get(pk=domain.pk)
    home = f"opinions/{domain.pk}"
    files.discard_staged(home)
    if not current:
        files.delete_under(home)
    for folder in {name.rpartition("/")[0] for name in files.names(home)} - {current}:
        files.delete_under(folder)
