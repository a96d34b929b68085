from dataclasses import replace

import numpy as np
import pytest

from mining.kpa import candidates, sentences
from mining.kpa.candidates import Pool
from mining.kpa.matching import Encoded
from mining.kpa.presets import PRESETS

DEFAULT, PAPER = replace(PRESETS["default"], few_candidates=0), PRESETS["paper"]


def pool(*texts, argument=None, quality=None):
    rows, ones = np.arange(len(texts)), [1.0] * len(texts)
    encoded = Encoded(list(texts), np.zeros((len(texts), 1), np.float16))
    tokens = np.array([sentences.count_tokens(text) for text in texts])
    return Pool(encoded, tokens, rows, rows, np.array(argument or ones), np.array(quality or ones))


def chosen(pool, preset=DEFAULT):
    return candidates.choose(pool, preset, 0.5, 0.5).sentences.texts


def words(count):
    return " ".join(["word"] * count)


def test_voters_have_3_to_36_tokens_and_10_characters():
    everyone = pool(words(2) + "ssssss", words(3), words(36), words(37), "It is ok.", "It is fine")
    kept = candidates.voters(everyone, DEFAULT).sentences.texts
    assert sorted(kept) == ["It is fine", words(3), words(36)]


def test_the_paper_keeps_the_best_quarter_of_sentences():
    everyone = pool(*map(words, range(3, 11)), argument=[0.1, 0.9, 0.2, 0.3, 0.8, 0.4, 0.5, 0.6])
    assert candidates.voters(everyone, PAPER).sentences.texts == [words(4), words(7)]


def test_candidates_are_shorter_and_fewer_in_the_paper_preset():
    everyone = pool(*map(words, (5, 6, 8, 9)))
    assert chosen(everyone) == [words(5), words(6), words(8)]
    assert chosen(everyone, PAPER) == [words(5)]
    assert len(chosen(pool(*(f"Room {n} leaks" for n in range(100))), PAPER)) == 15


def test_a_small_sample_may_use_longer_candidates():
    assert chosen(pool(words(12), words(13)), PRESETS["default"]) == [words(12)]


def test_only_a_compound_sentence_has_clauses():
    sentence = "We paid $1,200, the band was loud - too loud - but check-in was easy."
    assert candidates.clauses(sentence) == [
        "We paid $1,200",
        "the band was loud",
        "too loud",
        "check-in was easy.",
    ]
    assert candidates.clauses("The sandwich was bland.") == []


def test_a_candidate_must_pass_both_quality_filters():
    everyone = pool(*map(words, (3, 4, 5)), argument=[0.4, 0.5, 0.9], quality=[0.9, 0.5, 0.4])
    assert chosen(everyone) == [words(4)]


@pytest.mark.parametrize(
    "text",
    ["But the service was slow.", "The pool was nice too!", "Why so rude?", "Rooms are big,"],
)
def test_a_sentence_that_leans_on_another_is_no_candidate(text):
    assert chosen(pool(text, "Butter was too salty.")) == ["Butter was too salty."]


def test_spellings_of_one_sentence_are_one_candidate_in_the_tidiest_form():
    found = candidates.choose(
        pool("GREAT pool bar!!", "Great pool bar.", "great pool bar"), DEFAULT, 0, 0
    )
    assert (found.sentences.texts, found.repeats.tolist()) == (["Great pool bar."], [3])


def test_without_the_quality_filter_the_most_repeated_and_then_the_first_are_kept():
    everyone = pool("Rooms are big", "Beds are soft", "Staff are kind", "Staff are kind")
    filtered = replace(DEFAULT, max_unfiltered_candidates=2)
    assert len(chosen(everyone, filtered)) == 3
    unfiltered = replace(filtered, key_point_filter=False)
    assert chosen(everyone, unfiltered) == ["Staff are kind", "Rooms are big"]
