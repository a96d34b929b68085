import numpy as np
import pytest

from mining.kpa import polarity


@pytest.mark.parametrize(
    ("stars", "word"),
    [(1, "negative"), (2.4, "negative"), (2.5, "neutral"), (3.5, "neutral"), (3.6, "positive")],
)
def test_stars_give_a_review_its_polarity(stars, word):
    assert polarity.of_stars(stars).word == word


def test_a_sentence_is_neutral_until_one_side_reaches_the_threshold():
    scores = np.array([[0.75, 0.1], [0.1, 0.8], [0.7, 0.2], [0.45, 0.45]])
    assert polarity.of_scores(scores, 0.75).tolist() == [1, -1, 0, 0]
