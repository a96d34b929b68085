"""Each configuration's key points, and the best of them for every evaluated sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from annotation.crowd import draws
from annotation.models import Configuration
from annotation.services.evaluation import starting
from mining.errors import InputError
from mining.kpa.matching import NO_MATCH, Encoded, Indices, Scores
from mining.kpa.polarity import OPINIONS
from mining.kpa.presets import Preset
from mining.kpa.sampling import ReviewFacts
from mining.models import Bundle, Domain, KeyPointSet, Wording
from mining.neural.bundle import Models
from mining.progress import Progress
from mining.services import bundles, key_points, mine, sentences
from mining.services.key_points import Phrasing, Point
from mining.services.vectors import VectorCache

Name = Configuration.Name


@dataclass
class Matched:
    """One configuration's outcome. The lists of sentences are in the same order for all."""

    name: str
    bundle: Bundle
    threshold: float
    key_point_set: KeyPointSet | None = None
    key_points: list[str] = field(default_factory=list)
    """A text comes again for each business that has it as its own."""
    wordings: list[Wording] = field(default_factory=list)
    ids: list[int] = field(default_factory=list)
    reviews: list[int] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    best: list[int] = field(default_factory=list)
    """A place in `key_points`, or NO_MATCH."""
    scores: list[float] = field(default_factory=list)


def run(
    name: str,
    domain: Domain,
    evaluated: Sequence[ReviewFacts],
    minable: Sequence[ReviewFacts],
    preset: Preset,
    progress: Progress,
) -> Matched:
    """The three RKPA configurations share their models, and differ only in their key points."""
    bundle = bundles.of_domain(domain, None, mining=False)
    if name == Name.KPA:
        bundle = bundle.base or bundle
    models = bundles.load(bundle)
    cache, found = VectorCache(models), Matched(name, bundle, models.matcher.threshold)
    sentences.encode(evaluated, cache, progress)
    phrasings: list[Phrasing] = []
    if name == Name.MANUAL:
        found.key_point_set = starting.approved(domain)
        if found.key_point_set is None:
            raise InputError(f"“{domain}” has no approved key points.")
        found.wordings = key_points.wordings(found.key_point_set)
        phrasings = _adopt(found, key_points.points(found.key_point_set))
    elif name != Name.KPA:
        preset = replace(preset, key_point_filter=name == Name.FT)
        eligible = mine.eligible(minable, preset)
        sentences.encode(eligible, cache, progress)
        mined = mine.mine(eligible, models, cache, preset, progress).key_points
        phrasings = _adopt(found, [Point(0, *pair) for pair in mined])

    businesses = list(draws.by_business(evaluated).values())
    points = models.encode([it.text for it in phrasings])
    for number, own in enumerate(businesses):
        step = _holding(progress, number, len(businesses))
        if name == Name.KPA:
            texts = mine.vanilla(own, models, cache, step)
            phrasings = _adopt(found, [Point(0, text, "") for text in texts])
            points = models.encode(texts)
        for batch in sentences.batches(own, "", step):
            with models.reporting(step):
                best, scores = _best(
                    cache.get(batch.texts, batch.digests), phrasings, points, models
                )
            found.ids += batch.ids.tolist()
            found.reviews += batch.review_ids.tolist()
            found.texts += batch.texts
            found.best += best.tolist()
            found.scores += scores.tolist()
    return found


def _holding(progress: Progress, number: int, count: int) -> Progress:
    """Lets the steps within one business notice a cancellation, and keeps the bar steady."""

    def report(stage: str, done: float = 0, total: float = 0) -> None:
        progress("Matching each business", number, count)

    return report


def _adopt(found: Matched, points: Sequence[Point]) -> list[Phrasing]:
    first = len(found.key_points)
    found.key_points += [point.text for point in points]
    return [it._replace(place=first + it.place) for it in key_points.phrasings(points)]


def _best(
    encoded: Encoded, phrasings: Sequence[Phrasing], points: Encoded, models: Models
) -> tuple[Indices, Scores]:
    """Within a polarity. Key points that have none meet every sentence."""
    best, scores = np.full(len(encoded), NO_MATCH), np.zeros(len(encoded), np.float32)
    groups = {"": np.arange(len(encoded))}
    if any(it.polarity for it in phrasings):
        polarities = models.polarity(encoded)
        groups = {side.word: np.flatnonzero(polarities == side) for side in OPINIONS}
    for polarity, rows in groups.items():
        own = [row for row, it in enumerate(phrasings) if it.polarity == polarity]
        if own and len(rows):
            chosen, scores[rows] = models.matcher.best(encoded.take(rows), points.take(own))
            best[rows] = np.array([phrasings[row].place for row in own])[chosen]
    return best, scores
