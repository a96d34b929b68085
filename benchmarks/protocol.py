"""The paper's evaluation (section 8.1) of mined, unedited key points on held-out businesses."""

import csv
import io
from collections import defaultdict
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
from django.core.management import call_command

from annotation.crowd import draws
from annotation.models import Configuration
from annotation.services.evaluation import matching
from benchmarks.judge import Judge
from mining.kpa.evaluation import Coverage, Share
from mining.kpa.matching import NO_MATCH
from mining.kpa.presets import Preset
from mining.kpa.sampling import ReviewFacts
from mining.kpa.splits import position
from mining.kpa.wording import normalised
from mining.models import Domain
from mining.neural import profiles
from mining.neural.encoder import Encoder
from mining.neural.training.corpus import Corpus
from mining.neural.training.shipping import CHECKPOINT
from mining.progress import silent
from mining.services import bundles, sentences

COVERAGE = 0.8
PAIRS = 400
PER_KEY_POINT = 10
# Cosine needs vectors of its own, so it gets only so many reviews of each business.
COSINE_REVIEWS = 2000


def shown(answers: list[int | None]) -> str:
    if None in answers or not answers:
        return "not judged yet"
    share = Share.of(sum(answers), len(answers))
    return f"{share.value:.3f} ({share.low:.2f}-{share.high:.2f}, n={share.total})"


def report(corpus: Corpus, kind: str, split: str, judge: Judge, seed: int) -> None:
    domain = _imported(corpus, kind, split)
    reviews = sentences.split_reviews(domain, silent)
    print(f"\n{domain}: {len(draws.by_business(reviews))} businesses, {len(reviews):,} reviews")
    for profile in profiles.PROFILES:
        domain.bundle = bundles.shipped(profile)
        found = matching.run(Configuration.Name.FT, domain, reviews, reviews, Preset(), silent)
        sides = _sides(found)
        good = [judge.answer("quality", kind, text) for text in found.key_points]
        repeats = [judge.answer("repeats", kind, " | ".join(sorted(side))) for side in sides]
        print(f"{profile}: {' + '.join(str(len(side)) for side in sides)} key points")
        print(f"  meet the four criteria: {shown(good)}; repeats in each polarity: {repeats}")
        _precision(kind, found, reviews, judge, Random(f"{seed} {profile}"))
        if profile == profiles.FAST:
            print("cosine, on fast's key points and polarities:")
            few = _first_of_each(reviews)
            _precision(kind, _by_cosine(found, sides, few), few, judge, Random(seed))


def _imported(corpus: Corpus, kind: str, split: str) -> Domain:
    """At most 40 businesses, as in the paper."""
    name, rows = f"{split} {kind}", corpus.reviews_of(kind, split)
    kept = sorted({row["business"] for row in rows}, key=position)[-draws.PAPER_BUSINESSES :]
    with TemporaryDirectory() as folder:
        path = Path(folder) / "reviews.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(row for row in rows if row["business"] in kept)
        if not Domain.objects.filter(name=name).exists():
            call_command("import_reviews", path, domain=name, verbosity=0, stdout=io.StringIO())
    return Domain.objects.get(name=name)


def _sides(found: matching.Matched) -> list[list[str]]:
    models = bundles.load(found.bundle)
    positive, negative = models.sentiment(models.encode(found.key_points)).T
    return [
        [text for text, own in zip(found.key_points, side, strict=True) if own]
        for side in (positive >= negative, positive < negative)
    ]


def _precision(
    kind: str, found: matching.Matched, reviews: list[ReviewFacts], judge: Judge, dice: Random
) -> None:
    places = {review.id: place for place, review in enumerate(reviews)}
    best, scores = np.array(found.best), np.array(found.scores)
    owners = np.array([places.get(review, -1) for review in found.reviews])
    best[owners < 0] = NO_MATCH
    coverage = Coverage([review.business for review in reviews], owners, best, scores)
    threshold = coverage.threshold_for(COVERAGE)
    matched = (best != NO_MATCH) & (scores >= threshold)

    def right(row: int) -> int | None:
        """A match to a key point that fails the four criteria is wrong."""
        point = found.key_points[best[row]]
        both = (
            judge.answer("match", kind, found.texts[row], point),
            judge.answer("quality", kind, point),
        )
        return None if None in both else min(both)

    rows_of = defaultdict(list)
    for row, review in enumerate(found.reviews):
        rows_of[review].append(row)
    drawn = (rows_of[review][place] for review, place in draws.draws(reviews, dice))
    sample = [right(row) for row in islice((row for row in drawn if matched[row]), PAIRS)]
    print(
        f"  at review coverage {COVERAGE} (threshold {threshold:.3f}): precision {shown(sample)}, "
        f"{coverage.at(threshold).matches_per_review:.2f} matches a review"
    )
    if not found.threshold:
        return
    each = []
    for place, point in enumerate(found.key_points):
        # The sentences that say the very words would be right for nothing.
        rows = np.flatnonzero(matched & (best == place)).tolist()
        rows = [row for row in rows if normalised(point) not in normalised(found.texts[row])]
        each += [[right(row) for row in dice.sample(rows, min(PER_KEY_POINT, len(rows)))]]
    print(f"  averaged per key point: {_mean_of_means([own for own in each if own])}")
    usual = coverage.at(found.threshold).review_coverage
    print(f"  review coverage at the default threshold ({found.threshold:.3f}): {usual:.3f}")


def _mean_of_means(groups: list[list[int | None]]) -> str:
    if any(None in group for group in groups):
        return "not judged yet"
    means = np.array([np.mean(group) for group in groups])
    resampled = np.random.default_rng(0).choice(means, (2000, len(means))).mean(axis=1)
    low, high = np.quantile(resampled, [0.025, 0.975])
    return f"{means.mean():.3f} ({low:.2f}-{high:.2f}, {len(means)} key points)"


def _first_of_each(reviews: list[ReviewFacts]) -> list[ReviewFacts]:
    own = draws.by_business(reviews).values()
    each = COSINE_REVIEWS // len(own)
    return [it for some in own for it in sorted(some, key=lambda it: position(it.key))[:each]]


def _by_cosine(
    found: matching.Matched, sides: list[list[str]], reviews: list[ReviewFacts]
) -> matching.Matched:
    """The same sentences and key points, matched by the checkpoint's own vectors."""
    ids, plain = {review.id for review in reviews}, Encoder(CHECKPOINT, {})
    best, scores = np.array(found.best), np.zeros(len(found.best))
    rows = np.flatnonzero((best != NO_MATCH) & [review in ids for review in found.reviews])

    def unit(texts: list[str]) -> np.ndarray:
        vectors = plain.encode(texts).astype(float)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    cosines = unit([found.texts[row] for row in rows]) @ unit(found.key_points).T
    positive = np.isin(found.key_points, sides[0])
    cosines[positive[best[rows], None] != positive] = -1
    best[rows], scores[rows] = cosines.argmax(axis=1), cosines.max(axis=1)
    return replace(found, best=best.tolist(), scores=scores.tolist(), threshold=0)
