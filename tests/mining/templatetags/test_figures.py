from datetime import date

import pytest

from mining.models import Review
from mining.templatetags.figures import percent_of, review_date, roughly
from mining.words import counted


@pytest.mark.parametrize(
    ("part", "whole", "text"),
    [
        (1, 3, "33.3%"),
        (0, 0, "0.0%"),
        (5, 5, "100.0%"),
        (1, 50_000, "<0.1%"),
        (49_999, 50_000, ">99.9%"),
    ],
)
def test_a_share_rounds_to_none_or_all_only_when_it_is(part, whole, text):
    assert percent_of(part, whole) == text


def test_a_noun_agrees_with_its_number():
    assert counted(1, "business,businesses") == "1 business"
    assert counted(0, "business,businesses") == "0 businesses"
    assert counted(2662, "review") == "2,662 reviews"


@pytest.mark.parametrize(
    ("precision", "text"), [("day", "1 May 2024"), ("month", "May 2024"), ("year", "2024")]
)
def test_a_date_is_no_finer_than_its_source(precision, text):
    assert review_date(Review(date=date(2024, 5, 1), date_precision=precision)) == text


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(0, "less than a minute"), (50, "about 1 minute"), (7000, "about 2 hours")],
)
def test_time_left_is_rough(seconds, text):
    assert roughly(seconds) == text
