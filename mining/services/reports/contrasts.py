"""Every key point in two or more separate sets of reviews, and where they differ beyond chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mining.kpa import proportions
from mining.services import figures
from mining.services.figures import Figure
from mining.services.reports.base import Row, by_polarity, figure_row, percent
from mining.services.selections import Base, Selection, Topic

# On each side of a page, before the rest are folded away.
LEADING = 6


class Side(NamedTuple):
    label: str
    selection: Selection


class Cell(NamedTuple):
    """A share, and how it stands against the share in the reviews that it is compared with."""

    label: str
    figure: Figure
    difference: float
    p: float
    """Adjusted for the number of comparisons. NaN if it was not tested."""

    @property
    def distinctive(self) -> bool:
        return self.p <= proportions.ALPHA

    def row(self, label: str) -> Row:
        tested = not isnan(self.p)
        return {label: self.label} | figure_row(
            self.figure,
            difference=percent(self.difference) if tested else None,
            adjusted_p=float(f"{self.p:.3g}") if tested else None,
            distinctive=self.distinctive if tested else None,
        )


class Line(NamedTuple):
    topic: Topic
    cells: list[Cell]

    @property
    def distinctive(self) -> bool:
        return any(cell.distinctive for cell in self.cells)

    @property
    def size(self) -> float:
        shares = [cell.figure.share for cell in self.cells if cell.figure.base]
        return max(shares, default=0) - min(shares, default=0)


def against_others(
    counts: NDArray[np.int64], bases: NDArray[np.int64], tested: slice = slice(None)
) -> tuple[proportions.Floats, proportions.Floats]:
    """The difference and adjusted p of each side (the last axis) against the others together."""
    others, other_bases = (
        counts.sum(-1, keepdims=True) - counts,
        bases.sum(-1, keepdims=True) - bases,
    )
    differences = counts / np.maximum(bases, 1) - others / np.maximum(other_bases, 1)
    p = np.full(counts.shape, np.nan)
    parts = (it[..., tested] for it in (counts, bases, others, other_bases))
    p[..., tested] = proportions.p_values(*parts)
    return differences, proportions.holm(p)


@dataclass(frozen=True)
class Contrast:
    sides: Sequence[Side]
    topics: Sequence[Topic]
    focus: int = 0
    """Two sides make one comparison, not two. It is told as this side's."""

    @cached_property
    def lines(self) -> list[Line]:
        """The distinctive first, and then by the size of the difference."""
        counts = np.array([it.selection.count(self.topics) for it in self.sides], np.int64).T
        bases = np.array([it.selection.base.reviews for it in self.sides])
        tested = slice(self.focus, self.focus + 1) if len(self.sides) == 2 else slice(None)
        differences, p = (it.T.tolist() for it in against_others(counts, bases, tested))
        columns = []
        for n, (label, selection) in enumerate(self.sides):
            shares = figures.of(self.topics, [selection.filters], counts[:, n], bases[n])
            columns.append(
                [Cell(label, *it) for it in zip(shares, differences[n], p[n], strict=True)]
            )
        lines = map(Line, self.topics, map(list, zip(*columns, strict=True)))
        return sorted(lines, key=lambda it: (not it.distinctive, -it.size))

    @cached_property
    def distinctive(self) -> list[Line]:
        return [it for it in self.lines if it.distinctive]

    @property
    def leading(self) -> dict[str, list[Line]]:
        return by_polarity(self.distinctive)

    @property
    def others(self) -> dict[str, list[Line]]:
        """Those that somebody makes."""
        rest = self.lines[len(self.distinctive) :]
        return by_polarity([it for it in rest if any(cell.figure.reviews for cell in it.cells)])

    @property
    def comparisons(self) -> int:
        return sum(not isnan(cell.p) for it in self.lines for cell in it.cells)

    @cached_property
    def scale(self) -> float:
        return max(
            (c.figure.high for it in self.lines for c in it.cells if c.figure.base), default=1
        )

    @property
    def bases(self) -> list[tuple[str, Base]]:
        return [(label, selection.base) for label, selection in self.sides]

    def rows(self, label: str) -> list[Row]:
        return [cell.row(label) for line in self.lines for cell in line.cells]

    def quoted(self) -> list[Figure]:
        lines = [it for side in by_polarity(self.lines).values() for it in side[:LEADING]]
        return [cell.figure for it in lines for cell in it.cells]
