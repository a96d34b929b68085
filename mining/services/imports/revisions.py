"""Reviews without an id that a later export brings in another form.

Their key is a hash of their content, so they are first written as new. Once the whole import is
read, one that closely resembles a stored review which the import lacks is that review's next
version. In doubt they stay two, since a wrong pairing would lose a review.
"""

import datetime
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import NamedTuple

from django.db.models import Exists, OuterRef, TextField
from django.db.models.functions import Cast

from mining.formats.reviews import ID_PREFIX, LONG_TEXT
from mining.models import Holding, Import, Review
from mining.models.reviews import SOURCE
from mining.services.bulk import batched
from mining.services.imports.overlap import alike

# Two people may both write fewer words than this.
TELLING_WORDS = 7
# More candidates than this are a template's output, and too many to compare.
CANDIDATES = 50
BUSINESSES = 100


class Written(NamedTuple):
    id: int
    source: int
    key: str
    text: str
    stars: float | None
    date: datetime.date | None
    date_precision: str
    kept: str
    """Its extras as JSON text, which can be hashed."""


class Revision(NamedTuple):
    old: Written
    new: Written


def find(record: Import, homes: Mapping[int, int]) -> list[Revision]:
    """None, unless the import is evidently a later export of what is stored.

    `homes` gives, for each business of the files, the one under which its reviews are stored.
    """
    found: list[Revision] = []
    lacking = 0
    held = Holding.objects.filter(record=record, review=OuterRef("pk"))
    for ids in batched(sorted(homes), BUSINESSES):
        rows = (
            Review.objects.annotate(source=SOURCE, kept=Cast("extras", TextField()))
            .filter(business__in={homes[pk] for pk in ids}, source__in=ids)
            .exclude(key__startswith=ID_PREFIX)
        )
        missing = rows.live().filter(~Exists(held)).order_by("pk")
        if olds := list(map(Written._make, missing.values_list(*Written._fields))):
            added = rows.filter(origin=record).order_by("pk").values_list(*Written._fields)
            lacking += len(olds)
            found += _pairs(olds, list(map(Written._make, added)))
    verbatim = sum(old.text == new.text for old, new in found)
    return found if record.unchanged >= len(found) or verbatim > max(1, lacking / 2) else []


def _pairs(olds: list[Written], news: list[Written]) -> Iterator[Revision]:
    waiting: defaultdict[Hashable, list[Written]] = defaultdict(list)
    for old in olds:
        waiting[old.source, old.text].append(old)
    paired: set[int] = set()
    for new in news:
        same = waiting[new.source, new.text]
        if match := next((old for old in same[:CANDIDATES] if _restated(old, new)), None):
            same.remove(match)
            paired |= {match.id, new.id}
            yield Revision(match, new)
    for group, test in ((_day, _reworded), (_opening, _continued)):
        olds, news = ([row for row in rows if row.id not in paired] for rows in (olds, news))
        for revision in _unrivalled(olds, news, group, test):
            paired |= {revision.old.id, revision.new.id}
            yield revision


def _unrivalled(
    olds: list[Written],
    news: list[Written],
    group: Callable[[Written], Hashable],
    test: Callable[[Written, Written], bool],
) -> list[Revision]:
    """The pairs within a group that pass the test, where neither passes it with another."""
    groups: defaultdict[Hashable, list[Written]] = defaultdict(list)
    for old in olds:
        groups[old.source, group(old)].append(old)
    claims: defaultdict[Written, list[Written]] = defaultdict(list)
    for new in news:
        near = groups[new.source, group(new)]
        passed = [old for old in near if test(old, new)] if len(near) <= CANDIDATES else []
        if len(passed) == 1:
            claims[passed[0]].append(new)
    return [Revision(old, claim[0]) for old, claim in claims.items() if len(claim) == 1]


def _restated(old: Written, new: Written) -> bool:
    """The same text, which gained or lost its date or rating, or was rated again."""
    return old.date == new.date or None in (old.date, new.date)


def _reworded(old: Written, new: Written) -> bool:
    """Of two with the same date, which proves nothing unless it is a day."""
    if not old.date_precision == new.date_precision == "day":
        return False
    telling = min(len(set(_words(row))) for row in (old, new)) >= TELLING_WORDS
    return telling and alike(old.text, new.text)


def _continued(old: Written, new: Written) -> bool:
    """A long text with an update below it. Sites often move its date then."""
    before = _words(old)
    return len(old.text) >= LONG_TEXT and _words(new)[: len(before)] == before


def _day(row: Written) -> Hashable:
    return row.date


def _opening(row: Written) -> Hashable:
    return tuple(_words(row)[:TELLING_WORDS])


def _words(row: Written) -> list[str]:
    return re.findall(r"\w+", row.text.casefold())
