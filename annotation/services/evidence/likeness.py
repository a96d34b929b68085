"""Which key points say the same thing, and which are cases of another."""

from collections.abc import Iterator, Sequence

import numpy as np

from annotation.services.evidence.answers import Difference, Duplicate, Theme
from annotation.services.evidence.corpus import Corpus
from annotation.services.evidence.trial import Trial
from mining.kpa import selection
from mining.kpa import themes as grouping
from mining.kpa.matching import DUPLICATE_SHARE, Scores
from mining.kpa.presets import PRESETS
from mining.kpa.wording import normalised
from mining.services.key_points import Point
from mining.services.overrides import heirs


def similarity(corpus: Corpus, first: Sequence[Point], second: Sequence[Point]) -> Scores:
    """As mining measures it: the match score averaged over both directions."""
    forth, back = _support(corpus, first, second)
    return (forth + back) / 2


def _support(
    corpus: Corpus, first: Sequence[Point], second: Sequence[Point]
) -> tuple[Scores, Scores]:
    """The match scores in both directions, but 0 across polarities and 1 for the same words."""
    left, right = (corpus.texts.encode([it.text for it in points]) for points in (first, second))
    matcher = corpus.models.mining_matcher
    both = np.stack([matcher.scores(left, right), matcher.scores(right, left).T])
    words = [np.array([normalised(it.text) for it in points], str) for points in (first, second)]
    both[:, words[0][:, None] == words[1]] = 1
    sides = [np.array([it.polarity for it in points], str) for points in (first, second)]
    both[:, sides[0][:, None] != sides[1]] = 0
    return both[0], both[1]


def duplicates(trial: Trial) -> list[Duplicate]:
    """The most alike first."""
    order = sorted(range(len(trial.points)), key=lambda place: -len(trial.reviews[place]))
    points = [trial.points[place] for place in order]
    alike = np.triu(similarity(trial.corpus, points, points), 1)
    found = [
        Duplicate(points[keep].id, points[merge].id, round(float(alike[keep, merge]), 4))
        for keep, merge in np.argwhere(alike >= DUPLICATE_SHARE * trial.corpus.threshold)
    ]
    return sorted(found, key=lambda it: -it.similarity)


def themes(corpus: Corpus, points: Sequence[Point]) -> Iterator[Theme]:
    """For the key points that are in none. An analyst's own grouping stays."""
    for polarity in corpus.spans:
        own = [it for it in points if it.polarity == polarity]
        encoded = corpus.texts.encode([it.text for it in own])
        support = corpus.models.mining_matcher.scores(encoded, encoded)
        support[[bool(it.theme) for it in own]] = 0
        for head, rows in grouping.group(
            support, grouping.SUPPORT_SHARE * corpus.threshold
        ).items():
            general = own[head]
            ids = [general.id] * (not general.theme) + [own[row].id for row in rows]
            yield Theme(general.id, general.theme or general.text, ids)


def differences(
    corpus: Corpus, mined: Sequence[Point], curated: Sequence[Point], retired: Sequence[Point]
) -> list[Difference]:
    """Each takes the fate of the earlier wording that it is most like, if it repeats any."""
    earlier, living = [*curated, *retired], heirs(curated)
    forth, back = _support(corpus, mined, earlier)
    repeats = selection.redundant(forth, back, corpus.threshold, PRESETS["default"])
    found = []
    for point, alike in zip(mined, (forth + back) * repeats, strict=True):
        # Its id tells what became of it even if its polarity has been changed.
        alike[[it.id == point.id for it in earlier]] = np.inf
        if not alike.any():
            found.append(Difference(point.id, point.text, point.polarity, "new", None, ""))
            continue
        like = earlier[alike.argmax()]
        heir = living.get(like.id)
        like = heir or like
        found.append(
            Difference(
                point.id,
                point.text,
                point.polarity,
                "present" if heir else "dropped",
                like.id,
                like.text,
            )
        )
    return found
