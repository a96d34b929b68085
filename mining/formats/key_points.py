"""Reading a file of key points that the user wrote."""

from collections.abc import Iterable
from pathlib import Path

from mining.errors import InputError
from mining.formats import limits
from mining.formats.cleaning import clean_cell
from mining.formats.exports import unguarded
from mining.formats.tables import read_table
from mining.kpa.polarity import OPINIONS
from mining.kpa.wording import normalised

MAX_KEY_POINTS = 1000
MAX_CHARACTERS = 300

_POLARITIES = {
    spelling: polarity.word
    for polarity, sign in zip(OPINIONS, "+-", strict=True)
    for spelling in (polarity.word, polarity.word[:3], sign, f"{sign}1", str(polarity.value))
}


def read_key_points(path: Path) -> list[tuple[str, str]]:
    """The distinct (text, polarity) pairs of a table with the columns key_point and polarity."""
    _, rows = read_table(path, ("key_point", "polarity"), most=limits.KEY_POINTS)
    return checked((unguarded(row["key_point"]), row["polarity"]) for row in rows)


def checked(key_points: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Tidied and without repeats, or an error that names the first fault."""
    found: dict[str, tuple[str, str]] = {}
    for written, side in key_points:
        text = clean_cell(written)
        polarity = _POLARITIES.get(clean_cell(side).rstrip(".").lower())
        if not normalised(text):
            raise InputError(f"A row with the polarity “{side[:20]}” has no key point.")
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"“{text[:40]}…” is longer than {MAX_CHARACTERS} characters. Shorten it."
            )
        if polarity is None:
            raise InputError(
                f"“{text}” has the polarity “{side[:20]}”. Write positive or negative: "
                "neutral sentences are not matched."
            )
        if found.setdefault(normalised(text), (text, polarity))[1] != polarity:
            raise InputError(f"“{text}” is listed as both positive and negative. Keep one.")
        if len(found) > MAX_KEY_POINTS:
            raise InputError(f"There are more than {MAX_KEY_POINTS:,} key points.")
    if not found:
        raise InputError("There are no key points in the list.")
    return list(found.values())
