from dataclasses import replace

from mining.kpa import sampling, splits
from mining.kpa.polarity import Polarity
from mining.kpa.presets import PRESETS
from mining.kpa.sampling import ReviewFacts

DEFAULT, PAPER = PRESETS["default"], PRESETS["paper"]


def reviews(count, business="Inn", stars=5, sentences=3):
    return [ReviewFacts(n, f"r{n}", 1, business, stars, sentences) for n in range(count)]


def test_reviews_without_stars_are_sampled_for_both_polarities_and_three_stars_for_neither():
    everyone = [reviews(1, stars=stars)[0] for stars in (1, 3, 5, None)]
    assert {r.stars for r in sampling.sample(everyone, Polarity.POSITIVE, PAPER)} == {5, None}
    assert {r.stars for r in sampling.sample(everyone, Polarity.NEGATIVE, PAPER)} == {1, None}


def test_three_star_reviews_help_out_only_where_a_polarity_has_few():
    everyone = reviews(2000, stars=5) + reviews(1, stars=3) + reviews(1999, stars=1)
    assert {r.stars for r in sampling.sample(everyone, Polarity.POSITIVE, DEFAULT)} == {5}
    assert {r.stars for r in sampling.sample(everyone, Polarity.NEGATIVE, DEFAULT)} == {1, 3}


def test_the_sample_depends_on_the_seed_and_not_on_the_order():
    preset, everyone = replace(DEFAULT, reviews_per_polarity=10), reviews(100)
    drawn = sampling.sample(everyone, Polarity.POSITIVE, preset)
    assert len(drawn) == 10
    assert sampling.sample(everyone[::-1], Polarity.POSITIVE, preset) == drawn
    assert sampling.sample(everyone, Polarity.POSITIVE, replace(preset, seed=1)) != drawn


def test_the_paper_preset_filters_as_the_paper_does_and_the_default_does_not():
    names = [f"Inn {number}" for number in range(40)]
    big, small, *_ = (name for name in names if splits.position(name) < 0.25)
    held_out = next(name for name in names if splits.position(name) >= 0.25)
    kept = reviews(50, big, sentences=15)
    everyone = kept + reviews(1, big, sentences=16) + reviews(49, small) + reviews(50, held_out)
    assert sampling.eligible(everyone, PAPER) == kept
    assert sampling.eligible(everyone, DEFAULT) == everyone
