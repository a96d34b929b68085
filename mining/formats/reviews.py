"""The reviews in a file, each with its identity, and an account of every row that is not one."""

import datetime
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import islice
from typing import NamedTuple

from mining.formats import limits, names
from mining.formats.cleaning import clean_id, clean_name, clean_text, damage, is_missing, join_text
from mining.formats.columns import find_branch
from mining.formats.dates import When, parse_date
from mining.formats.directories import CELL_CHARACTERS, Directory, check_businesses
from mining.formats.headers import BROKEN, SURPLUS, TOTALS, Row
from mining.formats.options import Options, Question
from mining.formats.profiles import Profile
from mining.formats.stars import parse_rating, to_stars
from mining.formats.tables import Table
from mining.progress import Progress, silent

# Two people may both write "Great food and friendly staff", but not the same 80 characters.
LONG_TEXT = 80
NAME_CHARACTERS = 300
ID_PREFIX = "id:"

NO_TEXT = "no text"
REPEATED_ROW = "repeats an earlier row"
REPEATED_ID = "repeats an earlier review's id"
REPEATED_TEXT = "repeats a long text of the same business"
OTHER_CATEGORY = "outside the chosen categories"
RAGGED = "more cells than the header"
NOT_JSON = "not a valid JSON record"
NOT_A_REVIEW = "a row of totals or units"
TOO_LONG = f"text over {limits.TEXT_CHARACTERS:,} characters"

BAD_STARS = "without stars: the rating is unreadable or off the scale"
BAD_DATE = "without a date: it is unreadable"
RELATIVE_DATE = "without a date: it is relative, so give the export's date"
NO_BUSINESS = "under the file's name: the row names no business"
OTHER_BRANCH = "with a namesake at another “{}”: to part them, make that the business id"
DAMAGED = "with damaged characters"

_UNIT = re.compile(r"\s*([(\[].{0,20}[)\]]|[-:\s]*)\s*")


class ReadReview(NamedTuple):
    business_key: str
    business: str
    key: str
    digest: int
    """Of business and text for a long text; for a short one, of all that its content key covers."""
    text: str
    stars: float | None
    date: datetime.date | None
    date_precision: str
    relative: bool
    extras: tuple[tuple[str, str], ...] = ()
    """Each kept column that is not empty, with its text."""


@dataclass
class Tally:
    rows: int = 0
    reviews: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    remarks: Counter[str] = field(default_factory=Counter)
    """Reviews that were kept, though something about them could not be read."""
    first_rows: dict[str, list[int]] = field(default_factory=dict)
    damaged: list[str] = field(default_factory=list)

    def count(self, counter: Counter[str], reason: str) -> None:
        counter[reason] += 1
        if counter[reason] <= 5:
            self.first_rows.setdefault(reason, []).append(self.rows)


@dataclass
class Reading:
    """One file and how it is read."""

    table: Table
    profile: Profile
    given: Options
    layout: Options
    questions: list[Question]
    directory: Directory
    tally: Tally = field(default_factory=Tally)

    @property
    def name(self) -> str:
        return self.table.source.name

    def reviews(
        self, progress: Progress = silent, limit: int | None = None
    ) -> Iterator[ReadReview]:
        """Read up to `limit` rows, counting them in a new tally."""
        self.tally = tally = Tally()
        source = self.table.source
        with closing(_Seen()) as seen, closing(self.table.rows()) as rows:
            reader = _RowReader(self, seen)
            for row in islice(rows, limit):
                if tally.rows % 1000 == 0:
                    progress(f"Reading {self.name}", source.position, source.size)
                tally.rows += 1
                result = reader.read(row)
                if isinstance(result, str):
                    tally.count(tally.skipped, result)
                else:
                    tally.reviews += 1
                    yield result


class _Seen:
    """A set of digests that spills to a temporary file, so that memory stays flat."""

    def __init__(self) -> None:
        self.database = sqlite3.connect("")
        self.execute = self.database.cursor().execute
        self.execute("PRAGMA cache_size = -32000")
        self.execute("CREATE TABLE seen (digest INTEGER PRIMARY KEY, times INTEGER)")

    def add(self, digest: int) -> int:
        """How many times it was added before."""
        if self.execute("INSERT OR IGNORE INTO seen VALUES (?, 0)", (digest,)).rowcount:
            return 0
        self.execute("UPDATE seen SET times = times + 1 WHERE digest = ?", (digest,))
        return int(self.execute("SELECT times FROM seen WHERE digest = ?", (digest,)).fetchone()[0])

    def close(self) -> None:
        self.database.close()


class _RowReader:
    def __init__(self, reading: Reading, seen: _Seen) -> None:
        self.layout = layout = reading.layout
        self.tally, self.directory, self.seen = reading.tally, reading.directory, seen
        text, columns = layout.text_columns, list(reading.profile.values)
        self.title = next(filter(names.is_title, text), "") if len(text) > 1 else ""
        self.sides = [c for c in text if names.is_pro(c) or names.is_con(c) or names.is_question(c)]
        self.bodies = [c for c in text if c != self.title and c not in self.sides]
        self.translation = next(filter(names.is_translation, columns), "")
        self.last = reading.table.header[-1] if reading.table.header else ""
        self.people = [
            c
            for c in columns
            if (names.is_person(c) or names.squash(c) == "name") and c != layout.business_column
        ]
        self.default = clean_name(layout.business or reading.table.source.stem) or "Business"
        self.wanted = self.directory.within(layout.categories) if layout.categories else None
        self.businesses: dict[tuple[str, str], tuple[str, str]] = {}
        self.keys: dict[str, str] = {}
        by_name = layout.business_column and not layout.business_id_column
        self.branch = find_branch(reading.profile, layout.business_column) if by_name else ""
        self.places: dict[str, str] = {}

    def read(self, row: Row) -> ReadReview | str:
        """The row's review, or the reason to skip it."""
        layout = self.layout
        if BROKEN in row or TOTALS in row:
            return NOT_JSON if BROKEN in row else NOT_A_REVIEW
        source_id = clean_id(row.get(layout.business_id_column, ""))[:CELL_CHARACTERS]
        if self.wanted is not None and source_id not in self.wanted:
            return OTHER_CATEGORY
        rating, dated = row.get(layout.stars_column, ""), row.get(layout.date_column, "")
        if SURPLUS in row:
            # Unquoted separators are harmless only within a text that ends the row.
            if self.last not in layout.text_columns or (rating and not parse_rating(rating)):
                return RAGGED
            row[self.last] += row.pop(SURPLUS)
        text = self._text(row)
        if not text:
            return NO_TEXT
        if len(text) > limits.TEXT_CHARACTERS:
            return TOO_LONG
        stars = to_stars(rating, layout.scale) if rating else None
        when = parse_date(dated, layout.date_order, layout.export_date) if dated else When()
        if self.tally.rows == 1 and all(map(_UNIT.fullmatch, row.values())):
            return NOT_A_REVIEW
        cell = clean_id(row.get(layout.business_column, ""))[:CELL_CHARACTERS]
        business_key, business = self._business(source_id, cell)
        identity = self._identify(row, business_key, text, stars, when)
        if isinstance(identity, str):
            return identity
        key, digest = identity
        rated = stars, when.day, when.precision, when.relative
        review = ReadReview(business_key, business, key, digest, text, *rated, self._extras(row))
        self._remark(review, rating, dated, named=bool(source_id) or not is_missing(cell))
        place = self.branch and names.squash(clean_name(row.get(self.branch, "")))
        if place and self.places.setdefault(business_key, place) != place:
            self.tally.count(self.tally.remarks, OTHER_BRANCH.format(self.branch))
        return review

    def _remark(self, review: ReadReview, rating: str, dated: str, *, named: bool) -> None:
        tally, layout = self.tally, self.layout
        if review.stars is None and not is_missing(rating):
            tally.count(tally.remarks, BAD_STARS)
        if review.date is None and not is_missing(dated):
            tally.count(tally.remarks, RELATIVE_DATE if review.relative else BAD_DATE)
        if not named and (layout.business_column or layout.business_id_column):
            tally.count(tally.remarks, NO_BUSINESS)
        if excerpt := damage(review.text) or damage(review.business):
            tally.count(tally.remarks, DAMAGED)
            tally.damaged = [*tally.damaged, excerpt][:5]

    def _extras(self, row: Row) -> tuple[tuple[str, str], ...]:
        cells = ((it, clean_name(clean_id(row.get(it, "")))) for it in self.layout.kept_columns)
        return tuple((column, cell[: limits.KEPT_CHARACTERS]) for column, cell in cells if cell)

    def _text(self, row: Row) -> str:
        bodies = [row.get(column, "") for column in self.bodies]
        if self.translation and bodies and not is_missing(row.get(self.translation, "")):
            bodies[0] = row[self.translation]
        return join_text(row.get(self.title, ""), bodies, [row.get(c, "") for c in self.sides])

    def _business(self, source_id: str, cell: str) -> tuple[str, str]:
        if found := self.businesses.get((source_id, cell)):
            return found
        key = clean_name(source_id)
        name = clean_name(cell) or self.directory.name(source_id) or key or self.default
        key = (key or name.casefold())[:NAME_CHARACTERS]
        # Two businesses with one name could not be told apart in a list.
        if self.keys.setdefault(name, key) != key:
            name = f"{name} ({key})"
        found = key, name[:NAME_CHARACTERS]
        self.businesses[source_id, cell] = found
        check_businesses(len(self.businesses))
        return found

    def _identify(
        self, row: Row, business: str, text: str, stars: float | None, when: When
    ) -> tuple[str, int] | str:
        """The review's key and digest, or the reason why it is a repeat."""
        source_id = row.get(self.layout.id_column, "").strip()
        source_id = "" if is_missing(source_id) else clean_id(clean_text(source_id))
        if source_id and self.seen.add(_digest("id", business, source_id)):
            return REPEATED_ID
        # The hash of the words stands for them, so that a long text is hashed once.
        words = blake2b(text.encode().translate(None, b" \t\n"), digest_size=16).hexdigest()
        day = None if when.relative else when.day
        if len(text) >= LONG_TEXT:
            digest, occurrence = _digest(business, words), 0
            if self.seen.add(digest):
                return REPEATED_TEXT
        else:
            if not source_id and self._is_repeat(row, text, when):
                return REPEATED_ROW
            occurrence = self.seen.add(_digest(business, words, stars, day))
            digest = _digest(business, words, stars, day, occurrence)
        if source_id:
            return ID_PREFIX + (
                source_id if len(source_id) < 190 else str(_digest(source_id))
            ), digest
        content = blake2b(f"{business}\0{words}\0{stars}\0{day}".encode(), digest_size=12)
        return f"{content.hexdigest()}-{occurrence}", digest

    def _is_repeat(self, row: Row, text: str, when: When) -> bool:
        """Equal rows are one review, unless nothing in them could have told two people apart."""
        telling = (
            any(row.get(column) for column in self.people)
            or ":" in row.get(self.layout.date_column, "")
            or (when.precision == "day" and not when.relative and len(text.split()) > 3)
        )
        cells = (row[column].split() for column in sorted(row))
        return telling and bool(self.seen.add(_digest("row", *cells)))


def _digest(*parts: object) -> int:
    data = "\0".join(map(str, parts)).encode(errors="replace")
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)
