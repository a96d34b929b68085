"""Selection on invented geometry: a sentence is a noisy copy of its topic's direction."""

from dataclasses import replace

import numpy as np
import pytest

from mining.kpa import candidates, selection
from mining.kpa.candidates import Pool
from mining.kpa.matching import Encoded
from mining.kpa.presets import PRESETS

DEFAULT = PRESETS["default"]


class Cosine:
    threshold = 0.7

    def scores(self, sentences, key_points):
        return (sentences.vectors.astype(float) @ key_points.vectors.T).clip(0, 1)

    def paired_scores(self, sentences, key_points):
        return (sentences.vectors.astype(float) * key_points.vectors).sum(axis=1).clip(0, 1)

    def best(self, sentences, key_points):
        scores = self.scores(sentences, key_points)
        return scores.argmax(axis=1), scores.max(axis=1)


def pool_of(topics, seed=0, noise=0.05, businesses=None):
    vectors = np.eye(16)[topics] + np.random.default_rng(seed).normal(0, noise, (len(topics), 16))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    texts = [f"Topic {topic} sentence {row}" for row, topic in enumerate(topics)]
    rows, ones = np.arange(len(topics)), np.ones(len(topics))
    owners = rows % 30 if businesses is None else np.array(businesses)
    return Pool(Encoded(texts, vectors.astype(np.float16)), ones * 4, rows, owners, ones, ones)


def select(pool, preset=DEFAULT):
    pool = candidates.voters(pool, replace(preset, sentence_share=1))
    return selection.select(pool, candidates.choose(pool, preset, 0, 0), Cosine(), preset)


def topics_of(key_points):
    return [int(text.split()[1]) for text in key_points]


@pytest.mark.parametrize("reword", [True, False])
def test_each_topic_gives_one_key_point_ranked_by_its_reviews(reword):
    pool = pool_of([0] * 10 + [1] * 30 + [2] * 20 + [3])
    assert topics_of(select(pool, replace(DEFAULT, reword=reword))) == [1, 2, 0]


def test_only_the_top_key_points_are_kept():
    pool = pool_of([0] * 10 + [1] * 30 + [2] * 20)
    assert topics_of(select(pool, replace(DEFAULT, kept=2))) == [1, 2]


def test_a_point_made_about_one_of_many_businesses_is_left_out():
    pool = pool_of([0] * 400 + [1] * 200, businesses=[0] * 400 + list(range(20)) * 10)
    assert topics_of(select(pool)) == [1]


def test_the_last_place_goes_to_a_point_of_many_businesses_before_one_mostly_of_one():
    owners = [0] * 90 + list(range(10)) + list(range(10)) * 6
    pool = pool_of([0] * 100 + [1] * 60, businesses=owners)
    assert topics_of(select(pool, replace(DEFAULT, kept=1))) == [1]
    assert topics_of(select(pool, replace(DEFAULT, kept=1, doubt_weight=0))) == [0]


def test_the_last_place_goes_to_a_point_whose_matches_the_checker_believes():
    class Sceptic(Cosine):
        def paired_scores(self, sentences, key_points):
            return np.where(key_points.vectors[:, 0] > 0.5, 0.5, 0.95)

    preset = replace(DEFAULT, kept=1)
    pool = candidates.voters(pool_of([0] * 60 + [1] * 40), preset)
    chosen = candidates.choose(pool, preset, 0, 0)
    assert topics_of(selection.select(pool, chosen, Cosine(), preset)) == [0]
    assert topics_of(selection.select(pool, chosen, Cosine(), preset, Sceptic())) == [1]


def test_one_business_alone_still_gets_key_points():
    assert topics_of(select(pool_of([0] * 400 + [1] * 200, businesses=[0] * 600))) == [0, 1]


@pytest.mark.parametrize("seed", range(10))
def test_key_points_never_repeat_each_other_nor_depend_on_the_order_of_sentences(seed):
    random = np.random.default_rng(seed)
    pool = pool_of(random.integers(8, size=150), seed, noise=0.17)
    found = select(pool)
    encoded = pool.sentences.take([pool.sentences.texts.index(text) for text in found])
    alike = selection.similarity(encoded, encoded, Cosine())
    assert len(found) >= 6
    assert np.triu(alike, 1).max() < Cosine.threshold
    assert select(pool.take(random.permutation(150))) == found
