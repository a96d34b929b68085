from datetime import date

import pytest

from mining.formats.dates import When, find_order, parse_date
from mining.formats.options import Question


@pytest.mark.parametrize(
    "cell",
    ["2026-03-14", " 2026-03-14 23:59", "2026-03-15T01:00:00+05:30", "2026/3/14", "14.03.2026",
     "3/14/26 9:05 PM", "14 Mar 2026", "14-Mar-26", "March 14th, 2026", "03 14, 2026", "20260314",
     "46095", "46095.5", "1773482400", "1773482400000", "1.7734824e9", "14 de marzo de 2026",
     "Reviewed in the United States on March 14, 2026", "Sat, 14 Mar 2026 10:00:00 GMT"],
)  # fmt: skip
def test_a_day_is_read_however_it_is_written(cell):
    assert parse_date(cell) == When(date(2026, 3, 14), "day")


@pytest.mark.parametrize("cell", ["March 2026", "2026-03", "2026-3", "03/2026", "Mar-26"])
def test_a_month_is_no_finer_than_a_month(cell):
    assert parse_date(cell) == When(date(2026, 3, 1), "month")


def test_a_year_is_no_finer_than_a_year():
    assert parse_date("2026") == When(date(2026, 1, 1), "year")


@pytest.mark.parametrize("cell", ["soon", "March 14", "31/02/2026", "0", "1970-01-01", "9" * 40])
def test_what_names_no_date_gives_none(cell):
    assert parse_date(cell) == When()


@pytest.mark.parametrize(
    ("cell", "day", "precision"),
    [
        ("3 months ago", date(2026, 3, 1), "month"),
        ("Edited a year ago", date(2025, 1, 1), "year"),
        ("3 weeks ago", date(2026, 5, 1), "month"),
        ("2 days ago", date(2026, 6, 13), "day"),
        ("Yesterday", date(2026, 6, 14), "day"),
        ("an hour ago", date(2026, 6, 15), "day"),
        ("today", date(2026, 6, 15), "day"),
    ],
)
def test_a_relative_date_resolves_only_with_the_exports_date(cell, day, precision):
    assert parse_date(cell) == When(relative=True)
    assert parse_date(cell, export_date=date(2026, 6, 15)) == When(day, precision, relative=True)


def test_one_telling_date_orders_the_whole_column():
    assert find_order("date", ["01/02/2026", "13/02/2026"]) == "day-first"
    assert find_order("date", ["01/02/2026", "02/13/2026"], usual="day-first") == "month-first"
    assert parse_date("01/02/2026", "month-first").day == date(2026, 1, 2)


@pytest.mark.parametrize("others", [[], ["13/02/2026", "02/13/2026"]])
def test_an_unclear_order_is_a_question(others):
    with pytest.raises(Question, match=r"01/02/2026.*--date-order"):
        find_order("date", ["01/02/2026", *others])
