"""Choosing key points among the candidates (paper section 2, steps 2 to 6)."""

from typing import NamedTuple

import numpy as np

from mining.kpa.candidates import Candidates, Pool, tidiness
from mining.kpa.matching import NO_MATCH, Encoded, Indices, Matcher, Scores
from mining.kpa.presets import Preset


class Support(NamedTuple):
    reviews: int
    businesses: int


def select(pool: Pool, candidates: Candidates, matcher: Matcher, preset: Preset) -> list[str]:
    """The key points, most often made first. No two of them are redundant."""
    if not len(candidates.sentences):
        return []
    everyone = np.arange(len(candidates.sentences))
    votes = np.bincount(
        _matched(_map(pool, candidates, everyone, matcher)), minlength=len(everyone)
    )
    ranked = np.lexsort((-candidates.quality.round(4), -votes))
    groups = _group(ranked[votes[ranked] > 0], candidates.sentences, matcher)
    groups.sort(key=lambda group: -votes[group].sum())
    if preset.reword:
        heads = np.array(
            [_typical(group, candidates, votes, matcher) for group in groups], np.int64
        )
        # A new wording can repeat another where the old one did not.
        groups = _group(heads, candidates.sentences, matcher)
    chosen = np.array([group[0] for group in groups], np.int64)
    # The sentences of each dropped candidate go to their best match among those that remain.
    for limit in (preset.mined, preset.kept):
        chosen = _best_supported(pool, candidates, chosen, matcher, preset)[:limit]
    chosen = _best_supported(pool, candidates, chosen, matcher, preset)
    return candidates.sentences.take(chosen).texts


def required_support(pool: Pool, preset: Preset) -> Support:
    """What a key point must reach. A small sample cannot be asked for much."""
    reviews, businesses = len(np.unique(pool.reviews)), len(np.unique(pool.businesses))
    spread = min(preset.min_businesses, businesses // 3, reviews // 100)
    return Support(reviews=1 if reviews < 20 else 2, businesses=max(spread, 1))


def similarity(first: Encoded, second: Encoded, matcher: Matcher) -> Scores:
    """The match score averaged over both directions. At the threshold, two are redundant."""
    return (matcher.scores(first, second) + matcher.scores(second, first).T) / 2


def _map(pool: Pool, candidates: Candidates, among: Indices, matcher: Matcher) -> Indices:
    best, scores = matcher.best(pool.sentences, candidates.sentences.take(among))
    return np.where(scores >= matcher.threshold, best, NO_MATCH)


def _matched(mapping: Indices) -> Indices:
    return mapping[mapping != NO_MATCH]


def _group(ranked: Indices, sentences: Encoded, matcher: Matcher) -> list[Indices]:
    """Each candidate that repeats no higher-ranked survivor, followed by those that repeat it."""
    encoded = sentences.take(ranked)
    alike = similarity(encoded, encoded, matcher)
    heads: list[int] = []
    for row in range(len(ranked)):
        if not (alike[row, heads] >= matcher.threshold).any():
            heads.append(row)
    if not heads:
        return []
    nearest = alike[:, heads].argmax(axis=1)
    nearest[heads] = NO_MATCH
    return [
        ranked[np.append(head, np.flatnonzero(nearest == place))]
        for place, head in enumerate(heads)
    ]


def _typical(group: Indices, candidates: Candidates, votes: Indices, matcher: Matcher) -> int:
    """The wording that best stands for its group."""
    members = candidates.sentences.take(group)
    weights = np.sqrt(votes[group]) + candidates.repeats[group]
    central = similarity(members, members, matcher) @ weights / weights.sum()
    tidy = np.array([tidiness(text) for text in members.texts])
    brief = np.array([1 - 0.002 * len(text) for text in members.texts])
    common = 1 + 0.03 * np.log(candidates.repeats[group])
    return int(group[(central * candidates.quality[group] * tidy * brief * common).argmax()])


def _best_supported(
    pool: Pool, candidates: Candidates, among: Indices, matcher: Matcher, preset: Preset
) -> Indices:
    """Those with enough support when they share the sentences, by falling number of reviews."""
    if not len(among):
        return among
    mapping = _map(pool, candidates, among, matcher)

    def distinct(owners: Indices) -> Indices:
        pairs = np.unique((owners * len(among) + mapping)[mapping != NO_MATCH])
        return np.bincount(pairs % len(among), minlength=len(among))

    reviews, businesses = distinct(pool.reviews), distinct(pool.businesses)
    needed = required_support(pool, preset)
    order = np.argsort(-reviews, kind="stable")
    return among[
        order[(reviews[order] >= needed.reviews) & (businesses[order] >= needed.businesses)]
    ]
