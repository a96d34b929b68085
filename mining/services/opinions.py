"""An analysis's sentences with an opinion, as arrays on disk that any key point can be tried on.

The matching writes them as it goes, since it has the sentences' side of the matcher at hand. So a
preview has nothing to compute first. Only a domain's current analysis keeps them.
"""

import shutil
from collections.abc import Sequence
from copy import copy
from itertools import product
from pathlib import Path
from uuid import uuid4

import numpy as np
from django.core.files.storage import default_storage
from numpy.typing import NDArray

from mining.kpa.matching import Scores
from mining.kpa.polarity import OPINIONS
from mining.models import Analysis, Domain

Facts = NDArray[np.void]

FACTS = np.dtype(
    [(name, "<i8") for name in ("sentence", "review", "business", "digest", "tokens")]
    + [(name, "<f4") for name in ("argument_quality", "key_point_quality")]
)
# Each sentence and phrasing of the analysis's own set that reach the threshold together.
HITS = np.dtype([("row", "<i4"), ("phrasing", "<i4"), ("product", "<f4")])
_ROWS = 8192


def create(analysis: Analysis) -> None:
    """Give the analysis an empty folder, without saving it."""
    analysis.opinions = f"opinions/{analysis.domain_id}/{uuid4().hex}"
    _path(analysis.opinions).mkdir(parents=True)
    for polarity, kind in product(OPINIONS, ("facts", "sides", "hits")):
        _path(f"{analysis.opinions}/{polarity.word}.{kind}").touch()


def present(analysis: Analysis) -> bool:
    files = (f"{analysis.opinions}/{polarity.word}.facts" for polarity in OPINIONS)
    return bool(analysis.opinions) and all(_path(name).exists() for name in files)


def fork(analysis: Analysis, without: Sequence[int]) -> None:
    """Give the analysis a copy of its folder less some reviews, without saving it.

    Readers of the old folder so never see it change. A sentence is copied about a thousand times
    as fast as it is encoded.
    """
    old = copy(analysis)
    create(analysis)
    # A ledger catches up from where it was, and so is worth taking along.
    for pattern in ("ledger-*", *(f"{it.word}.*" for it in OPINIONS if not without)):
        for file in _path(old.opinions).glob(pattern):
            shutil.copy(file, _path(analysis.opinions))
    for polarity in (it.word for it in OPINIONS if without):
        (facts, sides), known = read(old, polarity), hits(old, polarity)
        stays = ~np.isin(facts["review"], without)
        known = known[stays[known["row"]]]
        known["row"] = (stays.cumsum() - 1)[known["row"]]
        append(analysis, polarity, facts[stays], sides[:0], known)
        for start in range(0, len(facts), _ROWS):
            part = sides[start : start + _ROWS][stays[start : start + _ROWS]]
            append(analysis, polarity, facts[:0], part, known[:0])


def append(analysis: Analysis, polarity: str, facts: Facts, sides: Scores, hits: Facts) -> None:
    """The rows of `hits` are numbered within `facts`."""
    hits = hits.copy()
    hits["row"] += _path(f"{analysis.opinions}/{polarity}.facts").stat().st_size // FACTS.itemsize
    arrays = {"facts": facts, "sides": sides.astype("<f4", copy=False), "hits": hits}
    for kind, array in arrays.items():
        with _path(f"{analysis.opinions}/{polarity}.{kind}").open("ab") as file:
            array.tofile(file)


def read(analysis: Analysis, polarity: str) -> tuple[Facts, Scores]:
    """The facts in memory and the sides mapped, row for row."""
    facts = np.fromfile(_path(f"{analysis.opinions}/{polarity}.facts"), FACTS)
    if not len(facts):
        return facts, np.empty((0, 0), np.float32)
    sides = np.memmap(_path(f"{analysis.opinions}/{polarity}.sides"), "<f4", "r")
    return facts, np.asarray(sides).reshape(len(facts), -1)


def hits(analysis: Analysis, polarity: str) -> Facts:
    """Rows and phrasings are numbered within the polarity."""
    return np.fromfile(_path(f"{analysis.opinions}/{polarity}.hits"), HITS)


def discard_old(domain: Domain) -> None:
    current = Domain.objects.values_list("analysis__opinions", flat=True).get(pk=domain.pk)
    home = _path(f"opinions/{domain.pk}")
    if current:
        for folder in set(home.glob("*")) - {_path(current)}:
            shutil.rmtree(folder)
    elif home.exists():
        shutil.rmtree(home)


def _path(name: str) -> Path:
    return Path(default_storage.path(name))
