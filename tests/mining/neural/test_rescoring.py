from pathlib import Path

import numpy as np
import pytest

from mining.neural import bundle, profiles
from mining.neural.cuda import HalfNetwork
from mining.neural.encoder import Checkpoint, Int8Network
from mining.neural.rescoring import Blend, RescoringMatcher
from mining.neural.tuning.tuned import Shelf

SENTENCES = [
    "The waiter rolled his eyes and snapped at us.",
    "The taxi driver who took us there was very rude.",
    "It took an hour for our plates to arrive.",
    "My soup was stone cold.",
]
KEY_POINTS = ["The staff was rude.", "Service was slow.", "The food was cold."]


class Table:
    """Scores pairs of numbers written as text, and notes which it was asked for."""

    key = "table"

    def __init__(self, logits):
        self.table, self.asked = logits, []

    def logits(self, sentences, key_points):
        pairs = [(int(one), int(other)) for one, other in zip(sentences, key_points, strict=True)]
        self.asked += pairs
        return np.array([self.table[pair] for pair in pairs], np.float32)


@pytest.mark.parametrize("seed", range(10))
def test_only_the_doubtful_shortlist_is_read_and_the_best_of_it_wins(models, seed):
    products, logits = np.random.default_rng(seed).normal(0, 3, (2, 40, 6)).astype(np.float32)
    scorer, blend = Table(logits), Blend(0.5, 0.7, -0.2, shortlist=2, doubtful=(-1, 4))
    names = [str(number) for number in range(40)]
    result = RescoringMatcher(models.vector_matcher, scorer, blend).rescored(
        names, names[:6], products
    )
    for row, own in enumerate(products):
        wanted = [it for it in np.argsort(-own)[:2] if own[it] >= -1 and own.max() < 4]
        assert [column for asked, column in scorer.asked if asked == row] == wanted
        if wanted:
            blended = 0.5 * own[wanted] + 0.7 * logits[row, wanted] - 0.2
            assert result[row].argmax() == wanted[blended.argmax()]
            np.testing.assert_allclose(result[row, wanted], blended, atol=1e-5)
        else:
            np.testing.assert_array_equal(result[row], own)


@pytest.fixture(scope="module")
def thorough():
    return bundle.Models(*profiles.read(profiles.THOROUGH))


def test_thorough_matches_the_point_made_and_not_the_same_words_about_someone_else(thorough):
    best, scores = thorough.matcher.best(*map(thorough.encode, (SENTENCES, KEY_POINTS)))
    assert best[[0, 2, 3]].tolist() == [0, 1, 2]
    assert (scores >= thorough.matcher.threshold).tolist() == [True, False, True, True]


def test_both_profiles_share_their_vectors_and_their_threshold(models, thorough):
    assert (thorough.cache_key, thorough.thresholds) == (models.cache_key, models.thresholds)


def test_a_pair_scores_the_same_whatever_is_read_with_it(thorough):
    scorer, points = thorough.matcher.scorer, [KEY_POINTS[0]] * len(SENTENCES)
    alone = [scorer.logits([sentence], points[:1])[0] for sentence in SENTENCES]
    assert scorer.logits(SENTENCES, points).tolist() == alone


def test_spacing_changes_no_score(thorough):
    sentences = ["Cold soup, again.", " Cold  soup ,\u00a0again ."]
    tidy, untidy = thorough.matcher.scorer.logits(sentences, [KEY_POINTS[2]] * 2)
    assert tidy == untidy


def test_cached_scores_are_found_again_without_loading_the_model(tmp_path):
    first, second = (
        bundle.Models(*profiles.read(profiles.THOROUGH), Shelf(tmp_path, Path)).matcher.scorer
        for _ in "ab"
    )
    scores = first.logits(SENTENCES[:3], KEY_POINTS)
    assert second.logits(SENTENCES[2::-1], KEY_POINTS[::-1]).tolist() == scores[::-1].tolist()
    assert "_encoder" in vars(first)
    assert "_encoder" not in vars(second)


@pytest.mark.parametrize("part", ["fast", "rescorer"])
def test_the_gpu_network_run_on_the_cpu_agrees_with_the_int8_one(part):
    manifest = profiles.read(profiles.THOROUGH)[0]
    checkpoint = Checkpoint(**manifest.get(part, manifest)["checkpoint"])
    ids = np.array([checkpoint.tokenizer().encode(SENTENCES[0]).ids])
    half = HalfNetwork(*checkpoint.adapted({}), device="cpu")
    half.batch_tokens = 2 * ids.size
    (one,), (other,) = half.pooled(ids), Int8Network(*checkpoint.adapted({})).pooled(ids)
    assert one @ other / np.linalg.norm(one) / np.linalg.norm(other) > 0.97
