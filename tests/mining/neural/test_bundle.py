"""The shipped models on invented sentences."""

import copy
import random

import numpy as np
import pytest

from mining.errors import InputError
from mining.neural import profiles
from mining.neural.bundle import Models
from mining.neural.encoder import Checkpoint


def test_a_vector_does_not_depend_on_what_is_encoded_with_it(models):
    chance = random.Random(0)
    words = ["the", "room", "was", "not", "clean", "café", "🍰", "$45", "!", "unbelievably"]
    texts = [" ".join(chance.choices(words, k=chance.randint(1, 12))) for _ in range(150)]
    together = models.encoder.encode(texts)
    order = chance.sample(range(150), 150)
    assert np.array_equal(models.encoder.encode([texts[row] for row in order]), together[order])
    assert np.array_equal(models.encoder.encode(texts[7:8]), together[7:8])


def test_empty_and_endless_text_can_be_encoded(models):
    assert np.isfinite(models.encode(["", "soup " * 5000]).vectors).all()
    assert len(models.encode([])) == 0


def test_sentiment_follows_negation_and_leaves_narrative_neutral(models):
    texts = [
        "The lift was quick and clean.",
        "The lift was not clean at all.",
        "We came by bus in May.",
    ]
    assert models.polarity(models.encode(texts)).tolist() == [1, -1, 0]


@pytest.mark.parametrize(
    "poor",
    [
        "Love this hotel!",
        "We came for a wedding.",
        "Marta at the desk is a star.",
        "Cheap rooms, tasty food, kind staff.",
    ],
)
def test_quality_follows_the_four_criteria(models, poor):
    good, bad = models.key_point_quality(models.encode(["The pillows were very soft.", poor]))
    assert good >= models.thresholds.key_point_quality > bad


@pytest.mark.parametrize(
    ("sentence", "key_point", "matches"),
    [
        ("The receptionist snapped at us and rolled her eyes.", "The staff were rude.", True),
        ("There was barely space to open a suitcase.", "The rooms are small.", True),
        ("Our waiter was extremely rude.", "The service was poor.", True),
        ("The service was poor.", "The waiters were slow.", False),
        ("The pool is small.", "The rooms are small.", False),
        ("The staff were polite.", "The staff were rude.", False),
    ],
)
def test_matching_reads_the_target_the_claim_and_the_direction(
    models, sentence, key_point, matches
):
    (score,) = models.matcher.paired_scores(models.encode([sentence]), models.encode([key_point]))
    assert (score >= models.matcher.threshold) == matches


def test_the_matcher_gives_one_score_however_it_is_asked(models):
    sentences = models.encode(["Cold soup.", "Rude waiter.", "Dirty forks."])
    points = models.encode(["The staff are rude.", "The food is cold.", "It is dirty."])
    table = models.matcher.scores(sentences, points)
    best, scores = models.matcher.best(sentences, points)
    assert best.tolist() == [1, 0, 2]
    assert scores == pytest.approx(table.max(axis=1), abs=1e-5)
    assert models.matcher.paired_scores(sentences, points) == pytest.approx(
        table.diagonal(), abs=1e-5
    )


def test_heads_refuse_an_encoder_that_they_were_not_fitted_on():
    manifest, weights = profiles.read("fast")
    other = copy.deepcopy(manifest)
    other["checkpoint"]["revision"] = "0" * 40
    with pytest.raises(ValueError, match="another encoder"):
        Models(other, weights)


def test_a_model_that_cannot_be_had_is_a_clear_error(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="could not be downloaded"):
        Checkpoint("sentence-transformers/all-MiniLM-L6-v2", "0" * 40, 96).file("config.json")
