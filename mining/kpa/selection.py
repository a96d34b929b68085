"""Choosing key points among the candidates (paper section 2, steps 2 to 6)."""

from dataclasses import replace
from math import ceil
from typing import NamedTuple

import numpy as np

from mining.kpa import wording
from mining.kpa.candidates import Candidates, Pool
from mining.kpa.matching import NO_MATCH, Encoded, Indices, Matcher, Scores
from mining.kpa.presets import Preset

CHECKED_MATCHES = 24


class Support(NamedTuple):
    reviews: int
    businesses: int


class _Standing(NamedTuple):
    """Some candidates, when they share the sentences between them."""

    places: Indices
    reviews: Indices
    voters: list[Indices]


def select(
    pool: Pool,
    candidates: Candidates,
    matcher: Matcher,
    preset: Preset,
    checker: Matcher | None = None,
) -> list[str]:
    """The key points, most often made first. No two of them are redundant.

    `checker` may be too slow to read every sentence. It reads a few of each finalist's matches.
    """
    if not len(candidates.sentences):
        return []
    everyone = np.arange(len(candidates.sentences))
    mapping = _map(pool.sentences, candidates, everyone, matcher)
    votes = np.bincount(_matched(mapping), minlength=len(everyone))
    ranked = np.lexsort((-candidates.quality.round(4), -votes))
    chosen = _distinct(ranked[votes[ranked] > 0], candidates.sentences, matcher, preset)
    if preset.reword and len(chosen):
        plain = wording.plainness(candidates.sentences.texts, pool.sentences.texts)
        candidates = replace(candidates, quality=candidates.quality * plain)
        # A new wording can repeat another where the old one did not.
        reworded = _reworded(chosen, candidates, votes, matcher)
        chosen = _distinct(reworded, candidates.sentences, matcher, preset)
    for limit, reader in ((preset.mined, matcher), (preset.kept, checker or matcher)):
        mapping = _remap(mapping, pool, candidates, chosen, matcher)
        standing = _supported(pool, mapping, chosen, preset)
        chosen = _worthiest(pool, candidates, standing, limit, reader, preset)
    mapping = _remap(mapping, pool, candidates, chosen, matcher)
    chosen, reviews, _ = _supported(pool, mapping, chosen, preset)
    return candidates.sentences.take(chosen[np.argsort(-reviews, kind="stable")]).texts


def required_support(pool: Pool, preset: Preset) -> Support:
    """What a key point must reach. A small sample cannot be asked for much."""
    reviews, businesses = len(np.unique(pool.reviews)), len(np.unique(pool.businesses))
    spread = min(preset.min_businesses, businesses // 3, reviews // 100)
    repeats = min(preset.min_reviews, 1 + (reviews >= 20) + (reviews >= 200))
    return Support(reviews=repeats, businesses=max(spread, 1))


def similarity(first: Encoded, second: Encoded, matcher: Matcher) -> Scores:
    """The match score averaged over both directions. At the threshold, two are redundant."""
    return (matcher.scores(first, second) + matcher.scores(second, first).T) / 2


def redundant(forth: Scores, back: Scores, threshold: float, preset: Preset) -> np.ndarray:
    """Which pairs repeat each other, given their match scores in both directions."""
    found = (forth + back) / 2 >= threshold
    if preset.mutual_support is not None:
        found |= np.minimum(forth, back) >= preset.mutual_support * threshold
    return found


def _map(sentences: Encoded, candidates: Candidates, among: Indices, matcher: Matcher) -> Indices:
    if not len(among) or not len(sentences):
        return np.full(len(sentences), NO_MATCH)
    best, scores = matcher.best(sentences, candidates.sentences.take(among))
    return np.where(scores >= matcher.threshold, among[best], NO_MATCH)


def _remap(
    mapping: Indices, pool: Pool, candidates: Candidates, among: Indices, matcher: Matcher
) -> Indices:
    """The sentences of each dropped candidate go to their best match among those that remain."""
    orphans = np.flatnonzero((mapping != NO_MATCH) & ~np.isin(mapping, among))
    moved = mapping.copy()
    moved[orphans] = _map(pool.sentences.take(orphans), candidates, among, matcher)
    return moved


def _matched(mapping: Indices) -> Indices:
    return np.extract(mapping != NO_MATCH, mapping)


def _distinct(ranked: Indices, sentences: Encoded, matcher: Matcher, preset: Preset) -> Indices:
    """The candidates that repeat no higher-ranked survivor."""
    encoded = sentences.take(ranked)
    scores = matcher.scores(encoded, encoded)
    repeats = redundant(scores, scores.T, matcher.threshold, preset)
    survivors: list[int] = []
    for row in range(len(ranked)):
        if not repeats[row, survivors].any():
            survivors.append(row)
    return ranked[np.array(survivors, np.int64)]


def _reworded(heads: Indices, candidates: Candidates, votes: Indices, matcher: Matcher) -> Indices:
    """For each head, the paraphrase that best stands for them all; the most voted for first.

    Votes favour whichever odd phrasing the matcher is most generous to, so they choose the points
    and not their words.
    """
    alike = similarity(candidates.sentences, candidates.sentences.take(heads), matcher)
    groups = np.where(alike.max(axis=1) >= matcher.threshold, alike.argmax(axis=1), NO_MATCH)
    groups[heads] = np.arange(len(heads))
    merit = candidates.quality * (1 + 0.03 * np.log(candidates.repeats))
    weights = np.sqrt(votes) + candidates.repeats
    best = []
    for group in np.argsort(
        -np.bincount(_matched(groups), votes[groups != NO_MATCH]), kind="stable"
    ):
        rows = np.flatnonzero(groups == group)
        members = candidates.sentences.take(rows)
        central = similarity(members, members, matcher) @ weights[rows]
        best.append(rows[(central * merit[rows]).argmax()])
    return np.array(best, np.int64)


def _worthiest(
    pool: Pool,
    candidates: Candidates,
    standing: _Standing,
    limit: int,
    matcher: Matcher,
    preset: Preset,
) -> Indices:
    """Those with most reviews, marked down for four faults, which decide among the rarer points.

    They are a doubtful wording, doubtful matches, few businesses, and likeness to one that is kept.
    """
    places = standing.places
    worth = standing.reviews * candidates.quality[places].round(4) ** preset.quality_weight
    if len(places) <= limit or not preset.doubt_weight:
        return places[np.argsort(-worth, kind="stable")[:limit]]
    points = candidates.sentences.take(places)
    checked = [rows[:: ceil(len(rows) / CHECKED_MATCHES)] for rows in standing.voters]
    owners = np.repeat(np.arange(len(places)), [len(rows) for rows in checked])
    scores = matcher.paired_scores(
        pool.sentences.take(np.concatenate(checked)), points.take(owners)
    )
    # As if each had two more matches that only just passed, so that a lucky few prove little.
    sure = (np.bincount(owners, scores) + 2 * matcher.threshold) / (np.bincount(owners) + 2)
    wanted = min(preset.min_businesses, 0.7 * _evenly(pool.businesses))
    spread = np.array([_evenly(pool.businesses[rows]) / wanted for rows in standing.voters])
    sure *= np.sqrt(spread.clip(max=1))
    supports = matcher.scores(points, points)
    unlike = 1 - np.sqrt(supports * supports.T)
    kept: list[int] = []
    for _ in range(limit):
        value = worth * (sure * unlike[kept].min(axis=0, initial=1)).round(4) ** preset.doubt_weight
        value[kept] = -1
        kept.append(int(value.argmax()))
    return places[kept]


def _evenly(businesses: Indices) -> float:
    """As how many equal businesses these count: near 1 for one restaurant's own dish."""
    counts = np.unique(businesses, return_counts=True)[1]
    return float(counts.sum() ** 2 / (counts @ counts))


def _supported(pool: Pool, mapping: Indices, among: Indices, preset: Preset) -> _Standing:
    """Those with enough support."""
    voters = [np.flatnonzero(mapping == place) for place in among]
    reviews, businesses = (
        np.array([len(np.unique(owners[rows])) for rows in voters], np.int64)
        for owners in (pool.reviews, pool.businesses)
    )
    needed = required_support(pool, preset)
    enough = np.flatnonzero((reviews >= needed.reviews) & (businesses >= needed.businesses))
    return _Standing(among[enough], reviews[enough], [voters[place] for place in enough])
