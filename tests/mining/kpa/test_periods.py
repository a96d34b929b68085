import numpy as np
import pytest

from mining.kpa import periods
from mining.kpa.periods import Period

JANUARY = 12 * 2024


@pytest.mark.parametrize(
    ("first", "last", "name", "until"),
    [
        (1, 1, "Feb 2024", "2024-02-29"),
        (3, 5, "Apr–Jun 2024", "2024-06-30"),
        (-2, 0, "Nov 2023 – Jan 2024", "2024-01-31"),
        (-12, 11, "2023–2024", "2024-12-31"),
    ],
)
def test_a_period_has_a_name_and_a_last_day(first, last, name, until):
    period = Period(JANUARY + first, JANUARY + last)
    assert (str(period), str(period.until)) == (name, until)


def test_a_few_reviews_dated_by_year_do_not_force_years_on_the_rest():
    months = np.repeat(JANUARY + np.arange(12), 40)
    few, many = (np.where(np.arange(480) < count, 12, 1) for count in (20, 40))
    assert periods.widths(months, few) == [1, 3, 6, 12]
    assert periods.widths(months, many) == [12]


def test_reviews_dated_by_year_are_compared_in_calendar_years():
    months = np.repeat([JANUARY - 12, JANUARY], 50)
    pair = periods.latest(months, np.full(100, 12), np.zeros(100, int), JANUARY)
    assert [*map(str, pair)] == ["2023", "2024"]
