"""Ratings on any scale, as 1 to 5 stars."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from mining.formats import names
from mining.formats.cleaning import is_missing
from mining.formats.options import Question

MANY_RATINGS = 20
SCALES = {
    "5": "1 to 5",
    "10": "up to 10",
    "50": "10 to 50",
    "100": "up to 100",
    "7": "1 to 7",
    "6": "1 to 6",
    "4": "1 to 4",
    "3": "1 to 3",
    "2": "1 or 2",
    "1": "0 or 1",
}
_WORDS = {
    word: stars
    for stars, group in enumerate(
        (
            "one|terrible|very poor|very bad|very dissatisfied|very unsatisfied",
            "two|poor|bad|dissatisfied|unsatisfied|somewhat dissatisfied",
            "three|average|fair|ok|okay|neutral|neither satisfied nor dissatisfied",
            "four|good|very good|satisfied|somewhat satisfied",
            "five|excellent|very satisfied",
        ),
        1,
    )
    for word in group.split("|")
}
_NUMBER = r"\d{1,3}(?:[.,]\d+)?(?:e[+-]?\d\d?)?"
_RATING = re.compile(
    rf"[^\d-]*(-?{_NUMBER})\s*(?:(%)|(?:stars? )?(?:/|out of|of|von|sur|de|su)\s*({_NUMBER}))?\D*"
)


@lru_cache(maxsize=4096)
def parse_rating(cell: str) -> tuple[float, float] | None:
    """The value, and the top of its scale where the cell says it, else 0."""
    text = unicodedata.normalize("NFKC", cell[:60]).strip().lower()
    if stars := _WORDS.get(re.sub(r"[ _]stars?$", "", text)):
        return stars, 5
    if re.fullmatch(r"[★⭐*]+½?[☆]*", glyphs := re.sub(r"[\s\ufe0f]", "", cell)):
        return len(glyphs.rstrip("½☆")) + glyphs.count("½") / 2, 5 if len(glyphs) <= 5 else 0
    if is_missing(cell) or not (found := _RATING.fullmatch(text)):
        return None
    value = float(found[1].replace(",", "."))
    if found[2] or found[3]:
        return value, float((found[3] or "100").replace(",", "."))
    return value, 50 if "bubble_" in text else 5 if "star" in text and value <= 5 else 0


def to_stars(cell: str, scale: int) -> float | None:
    """None for what is no rating, or lies outside the scale."""
    if not (rating := parse_rating(cell)):
        return None
    value, top = rating[0], rating[1] or scale
    if top == 1 and value in (0, 1):
        return 1 + 4 * value
    # Sites with five stars write 0 for "not rated"; a scale of 10 or 100 may start at it.
    if top <= 1 or not (0 if top in (10, 100) else 0.5) <= value <= top:
        return None
    stars = value * 5 / top if top >= 10 else 1 + 4 * (value - 1) / (top - 1)
    return round(max(1.0, stars), 2)


def find_scale(column: str, cells: Counter[str], *, usual: int = 0, sure: bool = True) -> int:
    """The top of the scale. `usual` is that of earlier files like this one, or of its site.

    It is not `sure` if it was only recognised, since another site may use the same columns.
    """
    values: Counter[float] = Counter()
    for cell, count in cells.items():
        if (rating := parse_rating(cell)) and not rating[1]:
            values[rating[0]] += count
    if not values:
        return usual or 5
    low, high = min(values), _highest(values)
    stated = re.search(r"(?:\b[01] ?(?:-|–|to) ?|out of |/ ?)(\d{1,3})\b", column.replace("_", " "))
    likely = 10 if names.words(column) & {"nps", "recommend"} and high > 5 else 0
    doubted = not sure and high <= 5 < usual and values.total() >= MANY_RATINGS
    for top in (int(stated[1]) if stated else 0, 0 if doubted else usual, likely):
        if top and high <= top and not (top == 50 and high < 10):
            return top
    if not doubted and (top := _evident(column, values, low, high)):
        return top
    span = f"are all {low:g}" if low == high else f"run from {low:g} to {high:g}"
    raise Question(
        "scale",
        f"The ratings in “{column}” {span}, which fits several scales. "
        "What is the highest possible rating?",
        {top: label for top, label in SCALES.items() if int(top) >= min(high, 100)},
    )


def _evident(column: str, values: Counter[float], low: float, high: float) -> int:
    starred = names.counts_stars(column)
    # A handful of low ratings is a bad week. Many, and never a 4, may be a scale of 3.
    few_ratings = values.total() < MANY_RATINGS and names.stars_rank(column) > 3 and low >= 1
    if low < 0 and values[low] * 20 > values.total():
        return 0
    if high <= 5:
        # A score of 3.8 is as likely to be a bad mark out of 10.
        marks = "score" in names.words(column) and any(value % 0.5 for value in values)
        return 5 if starred or few_ratings or (high >= 4 and not marks) else 0
    if high <= 10:
        return 10 if high > 7 and not (starred and low == 10) else 0
    if high <= 50:
        return 50 if all(value % 5 == 0 and value != 5 for value in values if value <= high) else 0
    return 100 if high <= 100 else 0


def _highest(values: Counter[float]) -> float:
    """A slip of the finger in one row of hundreds must not halve everyone's stars."""
    for top in (5, 10):
        above = sum(count for value, count in values.items() if value > top)
        if above * 100 <= values.total():
            return max(value for value in values if value <= top)
    return max(values)
