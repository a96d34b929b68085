"""A list of key points tried on every sentence, as publishing it would."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from annotation.services.evidence.answers import Change, Effect, Evidence, Example, Move, Support
from annotation.services.evidence.corpus import Corpus
from mining.kpa.matching import NO_MATCH, Indices
from mining.models import Domain, Override
from mining.services import overview
from mining.services.key_points import Point, phrasings
from mining.services.overrides import Rulings

K = TypeVar("K")

EXAMPLES = 5
# The smaller moves of a large edit are only counted.
MOVES_WITH_EXAMPLES = 40


class Trial:
    def __init__(self, corpus: Corpus, domain: Domain, points: Sequence[Point]) -> None:
        self.corpus, self.domain, self.points = corpus, domain, points
        self.places = np.full(len(corpus.facts), NO_MATCH, np.int16)
        """Of each row's key point in `points`."""
        self._products = np.full(len(corpus.facts), -np.inf, np.float32)
        said = phrasings(points)
        found = corpus.hits([(it.text, it.polarity) for it in said])
        for (place, *_), hits in zip(said, found, strict=True):
            wins = hits.products > self._products[hits.rows]
            self.places[hits.rows[wins]] = place
            self._products[hits.rows[wins]] = hits.products[wins]
        self._marks: dict[int, tuple[Override, bool]] = {}
        self._rejected: list[list[int]] = [[] for _ in points]
        self._lay_overrides()
        self.covered = corpus.covered(np.flatnonzero(self.places != NO_MATCH))
        self.coverage = float(corpus.weights[self.covered].sum())

    @cached_property
    def rows(self) -> list[Indices]:
        """Of each key point."""
        order = self.places.argsort(kind="stable")
        return np.split(order, np.searchsorted(self.places[order], range(len(self.points))))[1:]

    @cached_property
    def reviews(self) -> list[Indices]:
        return [np.flatnonzero(self.corpus.covered(rows)) for rows in self.rows]

    def owners(self) -> Indices:
        """Each row's key point id, or NO_MATCH."""
        return np.array([*(it.id for it in self.points), NO_MATCH])[self.places]

    def evidence(self) -> Evidence:
        corpus = self.corpus
        shown = {}
        for place, rows in enumerate(self.rows):
            ranked = self.ranked(rows)
            shown[place, "best"] = ranked[:EXAMPLES]
            shown[place, "weakest"] = ranked[EXAMPLES:][::-1][:EXAMPLES]
            shown[place, "rejected"] = self._rejected[place][:EXAMPLES]
        examples = self.examples(shown)
        supports = {}
        for place, reviews in enumerate(self.reviews):
            spread = np.bincount(corpus.businesses[reviews], minlength=1)
            supports[self.points[place].id] = Support(
                sentences=len(self.rows[place]),
                reviews=len(reviews),
                share=len(reviews) / corpus.total_reviews,
                businesses=int(np.count_nonzero(spread)),
                top_business=corpus.names[spread.argmax()] if len(reviews) else "",
                top_business_share=int(spread.max()) / max(len(reviews), 1),
                **{kind: examples[place, kind] for kind in ("best", "weakest", "rejected")},
            )
        stale = overview.reviews_changed(self.domain)
        return Evidence(corpus.total_reviews, len(corpus.names), self.coverage, supports, stale)

    def ranked(self, rows: Indices) -> list[int]:
        """One row for each distinct text, the best match first."""
        rows = rows[np.unique(self.corpus.facts["digest"][rows], return_index=True)[1]]
        return list(rows[(-self._products[rows]).argsort(kind="stable")].tolist())

    def examples(self, shown: Mapping[K, Sequence[int]]) -> dict[K, list[Example]]:
        """Several lists of rows as examples, from one query."""
        corpus = self.corpus
        texts = corpus.sentences(row for rows in shown.values() for row in rows)

        def example(row: int) -> Example:
            mark, outdated = self._marks.get(row, (None, False))
            return Example(
                sentence_id=int(corpus.facts["sentence"][row]),
                text=texts[row],
                business=corpus.names[corpus.businesses[corpus.reviews[row]]],
                score=round(float(corpus.matcher.calibrated(self._products[row])), 4),
                override_id=mark.pk if mark else None,
                outdated=outdated,
            )

        return {key: [example(row) for row in rows] for key, rows in shown.items()}

    def _lay_overrides(self) -> None:
        corpus, rulings = self.corpus, Rulings(self.domain.overrides.all(), self.points)
        place_of: dict[int | None, int] = {it.id: place for place, it in enumerate(self.points)}
        for row in corpus.rows_of(rulings.by_sentence).tolist():
            predicted = int(self.places[row])
            key_point, mark = rulings.decide(
                int(corpus.facts["sentence"][row]),
                corpus.polarity(row),
                None if predicted == NO_MATCH else self.points[predicted].id,
            )
            if mark is None:
                continue
            judged = rulings.heirs[mark.key_point_id]
            self._marks[row] = mark, mark.key_point_text != judged.text
            self.places[row] = place_of.get(key_point, NO_MATCH)
            if key_point is None:
                self._rejected[predicted].append(row)
            elif self.places[row] != predicted:
                texts = [it.text for it in phrasings([judged])]
                self._products[row] = corpus.products(texts, judged.polarity, np.array([row])).max()


def effect(before: Trial, after: Trial) -> Effect:
    then, now = before.owners(), after.owners()
    moved = np.flatnonzero(then != now)
    # One number for each pair of places, since sorting pairs is many times slower.
    pairs = before.places[moved].astype(int) * (len(after.points) + 1) + after.places[moved]
    order = pairs.argsort(kind="stable")
    groups = np.split(moved[order], np.flatnonzero(np.diff(pairs[order])) + 1) if len(moved) else []
    groups.sort(key=len, reverse=True)

    examples: dict[int, list[Example]] = {}
    # A sentence that is left without a key point is shown with the score that it had.
    for trial, lost in ((before, True), (after, False)):
        examples |= trial.examples(
            {
                number: _across(trial.ranked(rows))
                for number, rows in enumerate(groups[:MOVES_WITH_EXAMPLES])
                if (now[rows[0]] == NO_MATCH) == lost
            }
        )
    moves = [
        Move(_id(then[rows[0]]), _id(now[rows[0]]), len(rows), examples.get(number, []))
        for number, rows in enumerate(groups)
    ]
    reviews = [
        {point.id: len(found) for point, found in zip(it.points, it.reviews, strict=True)}
        for it in (before, after)
    ]
    changes = {
        pk: Change(
            sum(move.sentences for move in moves if move.target == pk),
            sum(move.sentences for move in moves if move.source == pk),
            *(counts.get(pk, 0) for counts in reviews),
        )
        for pk in {end for move in moves for end in (move.source, move.target) if end is not None}
    }
    return Effect(before.coverage, after.coverage, changes, moves, after.evidence())


def _across(ranked: list[int]) -> list[int]:
    """A few from the best to the weakest, since the best alone would flatter an edit."""
    return ranked[:: -(-len(ranked) // EXAMPLES)]


def _id(owner: np.integer) -> int | None:
    return None if owner == NO_MATCH else int(owner)
