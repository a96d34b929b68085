from collections import Counter

import pytest

from mining.formats.options import Question
from mining.formats.stars import find_scale, to_stars


@pytest.mark.parametrize(
    "cell",
    ["4", " 4.0", "4,0", "４", "4e0", "FOUR", "4 stars", "8/10", "80%", "★★★★☆", "⭐⭐⭐⭐",
     "Rated 4 out of 5 stars", "4.0 of 5 bubbles", "bubble_40", "4 - Good", "Satisfied"],
)  # fmt: skip
def test_four_stars_are_four_however_they_are_written(cell):
    assert to_stars(cell, 5) == 4


@pytest.mark.parametrize("cell", ["0", "-1", "6", "NaN", "inf", "#DIV/0!", "2026-03-14"])
def test_what_is_no_rating_gives_no_stars(cell):
    assert to_stars(cell, 5) is None


@pytest.mark.parametrize(
    ("cell", "scale", "stars"),
    [("3", 10, 1.5), ("0", 10, 1), ("30", 50, 3), ("90", 100, 4.5), ("4", 7, 3), ("1", 1, 5)],
)
def test_other_scales_become_one_to_five(cell, scale, stars):
    assert to_stars(cell, scale) == stars


@pytest.mark.parametrize(
    ("column", "cells", "scale"),
    [
        ("score", "1 5", 5),
        ("stars", "1 2 " * 50, 5),
        ("rating", "3 9.5", 10),
        ("rating", "10 50", 50),
        ("rating", "35 98", 100),
        ("Rating (1-10)", "2 4", 10),
        ("rating", "1 5 " * 100 + "55", 5),
    ],
)
def test_an_evident_scale_is_recognised(column, cells, scale):
    assert find_scale(column, Counter(cells.split())) == scale


@pytest.mark.parametrize(
    "cells", ["1 4 7", "2 6", "0 1", "-1 0 1", "12 37", "1 2 3 " * 10, "4 250"]
)
def test_an_ambiguous_scale_is_a_question(cells):
    with pytest.raises(Question, match="--scale"):
        find_scale("rating", Counter(cells.split()))


def test_the_usual_scale_holds_only_while_the_ratings_fit_it():
    assert find_scale("rating", Counter(["2", "4"]), usual=10) == 10
    assert find_scale("rating", Counter(["2", "9"]), usual=5) == 10


def test_low_scores_with_odd_decimals_are_a_question():
    with pytest.raises(Question):
        find_scale("score", Counter(["2.5", "3.8", "4.6"]))
    assert find_scale("score", Counter(["2.5", "4.5"])) == 5
