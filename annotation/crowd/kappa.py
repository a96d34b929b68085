"""Cohen's κ, and Annotator-κ (Toledo et al. 2019, as used in section 7 of the paper).

    κ(a, b) = (observed agreement - chance agreement) / (1 - chance agreement)

Annotator-κ is the mean of κ(a, b) over a's partners: those who share enough items with a.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import fmean
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Annotator = TypeVar("Annotator", bound=Hashable)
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


def cohen_kappa(first: Sequence[Hashable], second: Sequence[Hashable]) -> float | None:
    """None where κ is 0/0, because both gave one and the same answer throughout."""
    codes: dict[Hashable, int] = {}
    x, y = (np.array([codes.setdefault(a, len(codes)) for a in s], int) for s in (first, second))
    return _kappa(_table(x, y))


class Agreement(Generic[Annotator]):
    """One question's pairwise κ, from rows of (item, annotator, answer)."""

    def __init__(
        self,
        rows: Iterable[tuple[Hashable, Annotator, Hashable]],
        min_shared: int = MIN_SHARED,
        min_partners: int = MIN_PARTNERS,
    ) -> None:
        self._min_partners = min_partners
        items: dict[Hashable, int] = {}
        codes: dict[Hashable, int] = {}
        given: dict[Annotator, dict[int, int]] = defaultdict(dict)
        for item, annotator, answer in rows:
            number = items.setdefault(item, len(items))
            given[annotator][number] = codes.setdefault(answer, len(codes))
        self.judgments = {annotator: len(answers) for annotator, answers in given.items()}
        self.pairs: dict[Annotator, dict[Annotator, float]] = {a: {} for a in given}
        self._answers = {
            annotator: np.array(sorted(answers.items())).T
            for annotator, answers in given.items()
            if len(answers) >= min_shared
        }
        earlier: dict[int, list[Annotator]] = defaultdict(list)
        for a in self._answers:
            shared = Counter(chain.from_iterable(earlier[item] for item in given[a]))
            for b in (b for b, count in shared.items() if count >= min_shared):
                if (kappa := _kappa(_table(*self._shared(a, b)[1:]))) is not None:
                    self.pairs[a][b] = self.pairs[b][a] = kappa
            for item in given[a]:
                earlier[item].append(a)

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
        partners = [b for b in self.pairs[annotator] if b not in without]
        influence = np.zeros(self.judgments[annotator])
        hopeful = []
        for partner in partners:
            places, x, y = self._shared(annotator, partner)
            table = _table(x, y)
            influence[places] += _influence(table, self.pairs[annotator][partner])[x, y]
            hopeful.append(_kappa(table + np.diag(table.any(0) | table.any(1))) or 0)
        error = float(np.linalg.norm(influence)) / len(partners)
        return Estimate(kappa, error, min(1, fmean(hopeful) + Z_95 * error), len(partners))

    def _shared(self, a: Annotator, b: Annotator) -> tuple[Codes, Codes, Codes]:
        """Where the shared items stand among a's, and both people's answers to them."""
        (items_a, x), (items_b, y) = self._answers[a], self._answers[b]
        _, in_a, in_b = np.intersect1d(items_a, items_b, assume_unique=True, return_indices=True)
        return in_a, x[in_a], y[in_b]


def task_average(kappas: Iterable[float | None]) -> float | None:
    defined = [kappa for kappa in kappas if kappa is not None]
    return fmean(defined) if defined else None


def _table(x: Codes, y: Codes) -> Codes:
    size = int(max(x.max(initial=0), y.max(initial=0))) + 1
    return np.bincount(x * size + y, minlength=size * size).reshape(size, size)


def _kappa(table: Codes) -> float | None:
    # In whole numbers, so that 0/0 is recognised exactly.
    n, chance = int(table.sum()), int(table.sum(0) @ table.sum(1))
    return (n * int(table.trace()) - chance) / (n * n - chance) if chance < n * n else None


def _influence(table: Codes, kappa: float) -> NDArray[np.float64]:
    """How far one item in each cell moves κ (Fleiss, Cohen and Everitt 1969)."""
    n = table.sum()
    rows, columns = table.sum(1) / n, table.sum(0) / n
    chance = rows @ columns
    observed = np.eye(len(table)) - table.trace() / n
    expected = columns[:, None] + rows[None, :] - 2 * chance
    return np.asarray((observed - (1 - kappa) * expected) / (1 - chance) / n)
