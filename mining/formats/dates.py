"""Dates as they are written, each with its precision."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from dateutil import parser
from dateutil.relativedelta import relativedelta

from mining.formats.options import Question

ORDERS = {"day-first": "Day first (31/01/2026)", "month-first": "Month first (01/31/2026)"}

_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_NUMERIC = re.compile(r"(?<![\d./:-])(\d\d?) ?([./-]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?!\d)")
_AMAZON = re.compile(r"(\d\d?) (\d\d?), (\d{4})")
_MONTH = re.compile(r"(\d{4})[./-](\d\d?)|(\d\d?)[./-](\d{4})")
_RELATIVE = re.compile(
    r"\b(?:(an?|one|\d{1,3})\+? ?(sec|min|mo|h|d|w|y)[a-z]* ago|(?:last) (w|mo|y)[a-z]+"
    r"|(yesterday)|today|just now|a moment ago)"
)
_MONTH_NAMES = (
    "jan january januar janvier janv enero gennaio januari janeiro",
    "feb february februar fevrier fevr febrero febbraio februari fevereiro",
    "mar march marz mars marzo maart marco",
    "apr april avril avr abril aprile",
    "may mai mayo maggio mei maio",
    "jun june juni juin junio giugno junho",
    "jul july juli juillet juil julio luglio julho",
    "aug august aout agosto augustus",
    "sep sept september septembre septiembre settembre setembro",
    "oct october okt oktober octobre octubre ottobre outubro",
    "nov november novembre noviembre novembro",
    "dec december dez dezember decembre diciembre dicembre dezembro",
)


class _Months(parser.parserinfo):
    MONTHS = [tuple(spellings.split()) for spellings in _MONTH_NAMES]  # noqa: RUF012


_PARSER = parser.parser(_Months())


class When(NamedTuple):
    day: date | None = None
    precision: str = ""
    relative: bool = False
    """Written as "3 months ago", so it moves from one export to the next."""


def parse_date(cell: str, order: str = "", export_date: date | None = None) -> When:
    """A time with an offset falls on its day in UTC, however the export chose to show it."""
    try:
        when = _instant(datetime.fromisoformat(cell)) if _ISO.match(cell) else None
    except (ValueError, OverflowError):
        when = None
    when = when or _parse(cell[:100], order, export_date)
    # Exports write the first day of their calendar for "unknown".
    return When() if when.day and not date(1970, 1, 1) < when.day < date(2100, 1, 1) else when


def find_order(column: str, cells: Iterable[str], *, usual: str = "") -> str:
    """Whether day or month comes first, judged on the whole column. Empty if it does not matter."""
    found = [match for cell in cells if (match := _NUMERIC.search(cell))]
    day_first = next((m[0] for m in found if int(m[3]) <= 12 < int(m[1]) <= 31), "")
    month_first = next((m[0] for m in found if int(m[1]) <= 12 < int(m[3]) <= 31), "")
    unclear = next(
        (m for m in found if int(m[1]) != int(m[3]) and max(int(m[1]), int(m[3])) <= 12), None
    )
    if bool(day_first) != bool(month_first):
        return "day-first" if day_first else "month-first"
    if not unclear:
        return ""
    if day_first:
        cause = f"“{column}” has both {day_first} and {month_first}, so {unclear[0]} is unclear."
    elif usual:
        return usual
    elif stated := re.search(r"\b(dd?)\W?mm?|\bmm?\W?dd?", column.lower()):
        return "day-first" if stated[1] else "month-first"
    elif unclear[2] == ".":
        return "day-first"
    else:
        cause = f"Every date in “{column}”, such as {unclear[0]}, can be read in two ways."
    raise Question("date_order", f"{cause} Does the day or the month come first?", ORDERS)


@lru_cache(maxsize=16384)
def _parse(cell: str, order: str, export_date: date | None) -> When:
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", cell)).strip()
    try:
        if re.fullmatch(r"\d{4}(\.0)?|\d{5,}([.,]\d+)?|\d\.\d+[eE]\+?\d\d?", text):
            return _number(float(text.replace(",", ".")))
        if found := _RELATIVE.search(text.lower()):
            return _relative(found, export_date)
        if found := _AMAZON.fullmatch(text):
            return When(date(int(found[3]), int(found[1]), int(found[2])), "day")
        if found := _MONTH.fullmatch(text):
            return When(date(int(found[1] or found[4]), int(found[2] or found[3]), 1), "month")
        if found := _NUMERIC.search(text):
            day, month, year = int(found[1]), int(found[3]), int(found[4])
            if month > 12 or (order == "month-first" and day <= 12):
                day, month = month, day
            return When(
                date(year + (2000 if year < 70 else 1900 * (year < 100)), month, day), "day"
            )
        # Excel shows a month as Apr-26.
        return _worded(re.sub(r"^([A-Za-z]{3})-(\d\d)$", r"\1 20\2", text))
    except (ValueError, OverflowError, OSError):
        return When()


def _instant(moment: datetime) -> When:
    return When((moment.astimezone(UTC) if moment.tzinfo else moment).date(), "day")


def _number(value: float) -> When:
    if 1970 < value < 2100:
        return When(date(int(value), 1, 1), "year")
    if 25_000 < value < 75_000:
        return When(date(1899, 12, 30) + timedelta(days=int(value)), "day")
    if 1900_00_00 < value < 2100_00_00:
        return When(date.fromisoformat(str(int(value))), "day")
    if value < 1e8:
        return When()
    while 1e11 < value < 1e20:
        value /= 1000
    return _instant(datetime.fromtimestamp(value, UTC))


def _relative(found: re.Match[str], export_date: date | None) -> When:
    if export_date is None:
        return When(relative=True)
    unit = found[2] or found[3] or "d"
    count = int(found[1]) if (found[1] or "").isdigit() else int(any(found.groups()))
    if unit == "y":
        return When(date(export_date.year - count, 1, 1), "year", relative=True)
    if unit in ("mo", "w"):
        span = relativedelta(months=count) if unit == "mo" else relativedelta(weeks=count)
        return When((export_date - span).replace(day=1), "month", relative=True)
    days = {"d": count, "h": count // 24}.get(unit, 0)
    return When(export_date - timedelta(days=days), "day", relative=True)


def _worded(text: str) -> When:
    """What differs between two parses with different defaults was not in the text."""
    text = re.sub(r"(GMT|UTC)(?=[+-])|\(.*\)", "", text)
    one, other = (
        _PARSER.parse(text, default, fuzzy=True, tzinfos=lambda _, offset: offset or 0)
        for default in (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC))
    )
    if one.year != other.year:
        return When()
    if one.month != other.month:
        return When(date(one.year, 1, 1), "year")
    return When(one.date(), "month") if one.day != other.day else _instant(one)
