"""Cohen's κ, and Annotator-κ (Toledo et al. 2019, as used in section 7 of the paper).

    κ(a, b) = (observed agreement - chance agreement) / (1 - chance agreement)

Annotator-κ is the mean of κ(a, b) over a's partners: those who share enough items with a.
"""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import isnan
from statistics import fmean
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Annotator = TypeVar("Annotator", bound=Hashable)
T = TypeVar("T", bound=Hashable)
Codes = NDArray[np.int64]

MIN_SHARED = 50
MIN_PARTNERS = 5
Z_95 = 1.96


@dataclass(frozen=True)
class Estimate:
    kappa: float
    error: float
    """The standard error, over the draw of items."""
    upper: float
    """The upper end of the 95% interval."""
    partners: int


def encode(values: Iterable[T]) -> tuple[list[T], Codes]:
    """The different values in order of appearance, and each value's place among them."""
    codes: dict[T, int] = {}
    places = np.fromiter((codes.setdefault(value, len(codes)) for value in values), np.int64)
    return list(codes), places


def cohen_kappa(first: Sequence[Hashable], second: Sequence[Hashable]) -> float | None:
    """None where κ is 0/0, because both gave one and the same answer throughout."""
    options, codes = encode([*first, *second])
    x, y = codes.reshape(2, -1)
    size = len(options)
    [kappa] = _kappas(np.bincount(x * size + y, minlength=size**2).reshape(1, size, size))
    return None if np.isnan(kappa) else float(kappa)


class Overlap(Generic[Annotator]):
    """Who judged the same items, which all questions have in common.

    A row is one judgment: its item's number, and its annotator's place in `names`.
    """

    def __init__(
        self, names: Sequence[Annotator], items: Codes, annotators: Codes, min_shared: int
    ) -> None:
        self._names, self._annotators, self._min_shared = names, annotators, min_shared
        counts = np.bincount(annotators, minlength=len(names))
        rows = np.split(np.argsort(annotators, kind="stable"), counts.cumsum())
        self.rows = dict(zip(names, rows, strict=False))
        able = np.flatnonzero(counts[annotators] >= min_shared)
        self._by_item = able[np.argsort(items[able], kind="stable")]
        self._items = items
        self._sizes = np.bincount(items[able], minlength=items.max(initial=0) + 1)
        self._ends = self._sizes.cumsum()

    def meetings(self, annotator: Annotator) -> tuple[list[Annotator], Codes, Codes, Codes]:
        """Those who share enough items with them, and three arrays about every such sharing.

        They hold whom it is with, its place among the annotator's rows, and the other's row.
        """
        own = self.rows[annotator]
        items = self._items[own if len(own) >= self._min_shared else own[:0]]
        sizes = self._sizes[items]
        places = np.repeat(np.arange(len(items)), sizes)
        rows = self._by_item[np.arange(len(places)) + (self._ends[items] - sizes.cumsum())[places]]
        others = self._annotators[rows]
        enough = np.bincount(others, minlength=len(self._names)) >= self._min_shared
        enough[self._annotators[own[0]]] = False
        met = enough[others]
        names = [self._names[number] for number in np.flatnonzero(enough).tolist()]
        return names, (enough.cumsum() - 1)[others[met]], places[met], rows[met]


class Agreement(Generic[Annotator]):
    """One question's pairwise κ. `answers` holds an option's number for each row of `overlap`."""

    def __init__(
        self, overlap: Overlap[Annotator], answers: Codes, min_partners: int = MIN_PARTNERS
    ) -> None:
        self._overlap, self._answers, self._min_partners = overlap, answers, min_partners
        self._size = int(answers.max(initial=0)) + 1
        self.judgments = {annotator: len(rows) for annotator, rows in overlap.rows.items()}
        self.pairs: dict[Annotator, dict[Annotator, float]] = {}
        for annotator in self.judgments:
            others, tables, _, _ = self._tables(annotator)
            kappas = zip(others, _kappas(tables).tolist(), strict=True)
            self.pairs[annotator] = {b: kappa for b, kappa in kappas if not isnan(kappa)}

    @staticmethod
    def of(rows: Sequence[tuple[Hashable, Annotator, Hashable]]) -> "Agreement[Annotator]":
        """From rows of (item, annotator, answer), in which nobody answers an item twice."""
        names, annotators = encode(row[1] for row in rows)
        items, answers = encode(row[0] for row in rows)[1], encode(row[2] for row in rows)[1]
        return Agreement(Overlap(names, items, annotators, MIN_SHARED), answers)

    def kappa(self, annotator: Annotator, without: Collection[Annotator] = ()) -> float | None:
        """Annotator-κ, or None with too few partners."""
        values = [kappa for b, kappa in self.pairs[annotator].items() if b not in without]
        return fmean(values) if len(values) >= self._min_partners else None

    def estimate(
        self, annotator: Annotator, without: Collection[Annotator] = ()
    ) -> Estimate | None:
        """Annotator-κ with its uncertainty.

        The pairs share this annotator's answers, so their errors are summed item by item (the
        delta method). That error is zero for someone who never met a rare answer, so the bound
        also grants each pair one more agreement on every answer, after Agresti and Coull.
        """
        kappa = self.kappa(annotator, without)
        if kappa is None:
            return None
        others, tables, places, cells = self._tables(annotator)
        counted = np.array([b in self.pairs[annotator] and b not in without for b in others])
        influence = np.zeros(tables.shape)
        tables = tables[counted]
        influence[counted] = _influence(tables)
        error = float(np.linalg.norm(np.bincount(places, influence.ravel()[cells]))) / len(tables)
        used = tables.any(1) | tables.any(2)
        hopeful = fmean(_kappas(tables + used[:, None] * np.eye(self._size, dtype=int)))
        return Estimate(kappa, error, min(1, hopeful + Z_95 * error), len(tables))

    def _tables(self, annotator: Annotator) -> tuple[list[Annotator], Codes, Codes, Codes]:
        """Whom they met, a table of both's answers for each, and each meeting's place and cell."""
        others, whom, places, rows = self._overlap.meetings(annotator)
        size, own = self._size, self._answers[self._overlap.rows[annotator]]
        cells = (whom * size + own[places]) * size + self._answers[rows]
        tables = np.bincount(cells, minlength=len(others) * size**2).reshape(-1, size, size)
        return others, tables, places, cells


def task_average(kappas: Iterable[float | None]) -> float | None:
    defined = [kappa for kappa in kappas if kappa is not None]
    return fmean(defined) if defined else None


def _kappas(tables: Codes) -> NDArray[np.float64]:
    """NaN where κ is 0/0, which whole numbers let us recognise exactly."""
    n, chance = tables.sum((1, 2)), (tables.sum(1) * tables.sum(2)).sum(1)
    with np.errstate(invalid="ignore"):
        return np.asarray((n * tables.trace(axis1=1, axis2=2) - chance) / (n * n - chance))


def _influence(tables: Codes) -> NDArray[np.float64]:
    """How far one item in each cell moves κ (Fleiss, Cohen and Everitt 1969)."""
    n, same = tables.sum((1, 2), keepdims=True), np.eye(tables.shape[1])
    rows, columns = tables.sum(2, keepdims=True) / n, tables.sum(1, keepdims=True) / n
    chance = columns @ rows
    observed = same - (tables * same).sum((1, 2), keepdims=True) / n
    expected = (rows + columns).swapaxes(1, 2) - 2 * chance
    kappas = _kappas(tables)[:, None, None]
    return np.asarray((observed - (1 - kappas) * expected) / (1 - chance) / n)
