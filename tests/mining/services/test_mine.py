from dataclasses import replace

from mining.kpa.presets import PAPER, PAPER_FT
from mining.neural import profiles
from mining.neural.bundle import Models
from mining.progress import silent
from mining.services import mine, sentences
from mining.services.vectors import VectorCache
from tests.checkpoints import BLAME, PRAISE, reviewed_domain


def encoded_reviews(models):
    reviews, cache = sentences.split_reviews(reviewed_domain(each=64), silent), VectorCache(models)
    sentences.encode(reviews, cache, silent)
    return reviews, cache


def with_threshold(part, threshold):
    manifest, weights = profiles.read(profiles.FAST)
    manifest["heads"][part]["threshold"] = threshold
    return Models(manifest, weights)


def test_only_the_fine_tuned_configuration_filters_by_key_point_quality(db, models):
    reviews, cache = encoded_reviews(models)
    strict = with_threshold("key_point_quality", 2)
    base, filtered = (
        mine.mine(reviews, strict, cache, replace(it, sentence_share=1), silent).key_points
        for it in (PAPER, PAPER_FT)
    )
    assert {polarity for _, polarity in base} == {"positive", "negative"}
    assert filtered == []


def test_the_baseline_mines_one_list_without_sentiment(db, models):
    reviews, cache = encoded_reviews(models)
    found = " ".join(mine.vanilla(reviews, with_threshold("sentiment", 2), cache, silent))
    assert all(any(word in found for word in words) for words in (PRAISE, BLAME))
    assert mine.vanilla([], models, cache, silent) == []
