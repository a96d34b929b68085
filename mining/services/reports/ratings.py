"""What goes with low ratings: the stars of reviews with each key point, and without it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from django.http import QueryDict

from mining.kpa import proportions, ratings
from mining.kpa.ratings import Gap
from mining.services import figures, filters
from mining.services.figures import Figure
from mining.services.reports.base import Report, Row, figure_row
from mining.services.selections import Selection

QUOTED = 10


class Association(NamedTuple):
    figure: Figure
    gap: Gap
    p: float

    @property
    def distinctive(self) -> bool:
        return self.p <= proportions.ALPHA

    @property
    def lacking(self) -> int:
        return self.figure.base - self.figure.reviews


class Ratings(Report):
    name, label = "ratings", "Low ratings"

    def __init__(self, selection: Selection, query: QueryDict) -> None:
        super().__init__(selection, query)
        asked, stars = self.selection.filters, self.source.ledger.reviews["stars"]
        if np.isnan(stars[self.selection.chosen]).any():
            # Said as a filter, so that each number's link leaves out the same reviews.
            self.selection = self.selection.under(replace(asked, stars=filters.STARS))
        it, topics = self.selection, self.source.topics
        making = (it.ledger.making(topic.ids) for topic in topics)
        groups = [stars[rows[it.counted[rows]]] for rows in making]
        gaps = ratings.gaps(stars[it.counted], groups)
        p = proportions.holm(np.array([gap.p if gap else np.nan for gap in gaps])).tolist()
        shares = figures.of(topics, [it.filters], [*map(len, groups)], it.base.reviews)
        found = [
            Association(share, gap, adjusted)
            for share, gap, adjusted in zip(shares, gaps, p, strict=True)
            if gap
        ]
        # By the cautious end of the interval, as in a ranking.
        self.associations = sorted(found, key=lambda it: it.gap.high)
        self.too_few = len(topics) - len(found)
        self.scale = max((max(-it.gap.low, it.gap.high) for it in found), default=1)

    @property
    def title(self) -> str:
        return f"What goes with low ratings: {self.selection.subject}"

    def tables(self) -> dict[str, list[Row]]:
        rows = [
            figure_row(
                it.figure,
                stars_with=round(it.gap.mean_with, 4),
                stars_without=round(it.gap.mean_without, 4),
                difference=round(it.gap.difference, 4),
                difference_low=round(it.gap.low, 4),
                difference_high=round(it.gap.high, 4),
                adjusted_p=float(f"{it.p:.3g}"),
                distinctive=it.distinctive,
            )
            for it in self.associations
        ]
        return {"ratings": rows}

    def quoted(self) -> list[Figure]:
        return [it.figure for it in self.associations[:QUOTED]]
