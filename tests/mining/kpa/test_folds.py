from collections import Counter

import numpy as np

from mining.kpa.folds import fold_of, folds_of, out_of_fold


def test_folds_are_fixed_for_good():
    assert [fold_of(f"The {it} was great.") for it in "abcdefgh"] == [1, 1, 1, 0, 3, 1, 3, 3]


def test_spellings_of_a_sentence_share_a_fold():
    assert all(
        fold_of(f"Room {n} was clean.") == fold_of(f" room {n} WAS  clean!") for n in range(50)
    )


def test_the_folds_are_about_equal():
    sizes = Counter(fold_of(f"Sentence {number}") for number in range(2000))
    assert sorted(sizes) == [0, 1, 2, 3]
    assert min(sizes.values()) > 440


def test_no_row_is_scored_by_a_model_that_was_trained_on_it():
    folds = folds_of([f"Sentence {number}" for number in range(40)])

    def predict(fold, training, held):
        assert (training ^ held).all()
        return np.full(held.sum(), fold)

    assert (out_of_fold(folds, predict) == folds).all()
