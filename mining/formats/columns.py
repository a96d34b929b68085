"""Which column is which, from its name and from what it holds."""

import re
from collections.abc import Callable, Iterable

from mining.formats import names
from mining.formats.dates import parse_date
from mining.formats.documents import LOCATION
from mining.formats.profiles import Profile
from mining.formats.stars import parse_rating

_NOT_WORDS = re.compile(r"[\d\s.,:/+%$€£-]*|https?://\S*|true|false|yes|no", re.IGNORECASE)
# Beside these, a bare `name` is a guest's.
_GUEST_DETAILS = frozenset({"traveler", "traveller", "nationality", "nights", "email", "age"})


def find_text(profile: Profile, business: Iterable[str]) -> tuple[str, ...]:
    """The title, the text, and pros and cons or a survey's open questions. Empty if unclear."""
    columns = [c for c in profile.values if c not in business and _holds_words(profile, c)]
    sides = sorted(filter(names.is_pro, columns)) + sorted(filter(names.is_con, columns))
    sides = [c for c in sides if names.is_known(c) or _is_prose(profile, c)]
    prose = [c for c in open_columns(profile) if c in columns]
    asked = [c for c in prose if names.is_question(c)]
    body = _best(profile, columns, names.text_rank, lambda c: -_length(profile, c))
    titles = [c for c in columns if names.is_title(c)]
    title = min(
        titles, key=lambda c: (not names.is_review(c), "title" not in c.lower()), default=""
    )
    if body and names.text_rank(body) < 3:
        # A lone `response` is a survey's. Beside any other text, it is the owner's reply.
        others = [c for c in prose if c not in (body, title) and c not in asked]
        emptied = any(names.is_text(c) and not profile.values[c] for c in profile.values)
        if sides or emptied or (names.text_rank(body) == 1 and (others or asked or title)):
            body = ""
    elif sides and body not in prose and len(profile.values.get(body, ())) < 2:
        body = ""
    if not (body or sides or asked):
        unnamed = [c for c in prose if c != title]
        if len(unnamed) > 1:
            return ()
        alone = columns if len(profile.values) == 1 and not names.is_aside(*profile.values) else []
        body = next(iter(unnamed or [c for c in alone if not _names_person(c)]), "")
    return tuple(dict.fromkeys(filter(None, [title, body, *sides, *asked])))


def open_columns(profile: Profile) -> list[str]:
    """Columns of sentences that are about neither the reviewer, the business nor its reply."""
    taken = (names.is_aside, names.business_rank, names.branch_rank, names.date_rank, _names_person)
    return [
        column
        for column in profile.values
        if not any(test(column) for test in taken) and _is_prose(profile, column)
    ]


def find_stars(profile: Profile) -> str:
    rated = [c for c in profile.values if names.stars_rank(c)]
    rated = [c for c in rated if profile.share(c, parse_rating) >= 0.5]
    # Scrapes give the place's own average beside each review's rating.
    return _best(profile, [c for c in rated if names.is_review(c)] or rated, names.stars_rank)


def find_date(profile: Profile) -> str:
    dated = [c for c in profile.values if names.date_rank(c)]
    absolute = [c for c in dated if profile.share(c, lambda v: parse_date(v).day) >= 0.9]
    mixed = [c for c in dated if profile.share(c, lambda v: any(parse_date(v))) >= 0.5]
    # The day of writing, even if relative, says more than the year or the month of a stay.
    precise = [c for c in absolute if profile.share(c, lambda v: parse_date(v)[1] == "day") > 0.5]
    return _best(
        profile,
        precise or absolute or mixed,
        names.date_rank,
        lambda c: profile.share(c, lambda v: "/" in v),
    )


def find_id(profile: Profile, text: tuple[str, ...]) -> str:
    def rank(column: str) -> int:
        if names.squash(column) == "name":
            return 2 * (profile.share(column, lambda v: re.search(r"/reviews/[^/]+$", v)) == 1)
        found = names.id_rank(column)
        return 0 if found == 1 and _counts_rows(profile, column) else found

    def identifies(column: str) -> bool:
        # Excel rounds a long id to 1.23E+17, and a bare `id` may be the business's.
        rounded = profile.share(column, lambda v: re.fullmatch(r"\d[.,]\d+E\+\d+", v))
        edits = rank(column) == 2 and profile.repeats(column) < 0.7
        return not rounded and (edits or all(profile.follows(c, column) for c in text))

    return _best(profile, [c for c in profile.values if rank(c) and identifies(c)], rank)


def find_business(profile: Profile) -> tuple[str, str]:
    """The columns of the business's name and of its id."""
    columns = list(profile.values)
    # A column called `hotel` or `location` may hold a sub-score.
    worded = [c for c in columns if _holds_words(profile, c) or not _holds_scores(profile, c)]
    # "Which product did you like, and why?" is answered in sentences that never repeat.
    worded = [
        c
        for c in worded
        if not (names.is_question(c) and _is_prose(profile, c) and profile.repeats(c) < 0.5)
    ]
    key = _best(profile, columns, names.business_id_rank)
    name = _best(profile, worded, names.business_rank)
    if not name or names.business_rank(name) == 1:
        name = next((c for c in worded if _names_business(profile, c, key)), name)
    if name and not _is_one_name(profile, name):
        finer = key and len(profile.values[key]) >= len(profile.values[name]) / 2
        return name, key if finer else ""
    branches = [c for c in worded if c != name and _tells_branches(profile, c, named=bool(name))]
    varied = [c for c in branches if len(profile.values[c]) > 1]
    if branch := _best(profile, varied if name else varied or branches, names.branch_rank):
        if not key or len(profile.values[key]) >= len(profile.values[branch]):
            return branch, key
        return branch, ""
    if len(profile.values.get(key or LOCATION, ())) > 1:
        return "", key or LOCATION
    # One branch of a chain is known by its address, since another file may bring the next.
    sure = [c for c in branches if names.branch_rank(c) > 2]
    return name, key or _best(profile, sure, names.branch_rank)


def find_branch(profile: Profile, name: str) -> str:
    """The column that could tell apart businesses that share a name."""
    others = [c for c in profile.values if c != name and _holds_words(profile, c)]
    branches = [c for c in others if _tells_branches(profile, c, named=True)]
    return _best(profile, branches, names.branch_rank)


def _best(
    profile: Profile,
    columns: Iterable[str],
    rank: Callable[[str], int],
    cost: Callable[[str], float] = lambda _: 0,
) -> str:
    """Ties go by name, so that the order of the columns never matters."""
    ranked = [c for c in columns if rank(c) and profile.values[c]]
    return min(ranked, key=lambda c: (-rank(c), "original" in c.lower(), cost(c), c), default="")


def _length(profile: Profile, column: str) -> int:
    return sum(map(len, profile.values[column]))


def _holds_words(profile: Profile, column: str) -> bool:
    return profile.share(column, lambda cell: not _NOT_WORDS.fullmatch(cell.strip())) > 0.3


def _holds_scores(profile: Profile, column: str) -> bool:
    return profile.share(column, lambda v: re.fullmatch(r"\d([.,]\d+)?|[1-5]0|\D+|.*\.\d+", v)) == 1


def _is_prose(profile: Profile, column: str) -> bool:
    cells = profile.values[column]
    sentences = sum(len(cell.split()) > 2 and not parse_rating(cell) for cell in cells)
    chosen = cells.total() > 5 * len(cells) and len(cells) < 12
    return sentences > 0.3 * len(cells) and not chosen and _holds_words(profile, column)


def _names_person(column: str) -> bool:
    return names.is_person(column) or "name" in names.words(column)


def _counts_rows(profile: Profile, column: str) -> bool:
    cells = [cell.strip().removesuffix(".0") for cell in profile.values[column]]
    if not cells or not all(map(str.isdecimal, cells)):
        return False
    return max(map(int, cells)) <= 2 * profile.rows + 2


def _names_business(profile: Profile, column: str, key: str) -> bool:
    """Whether a bare `name` or `title` is the business's. In doubt it is not."""
    word, cells = names.squash(column), profile.values[column]
    if word not in ("name", "title") or not cells or any("/reviews/" in cell for cell in cells):
        return False
    rival = names.is_person_name if word == "name" else names.is_title
    claimed = any(rival(c) and c != column and _holds_words(profile, c) for c in profile.values)
    if key:
        placed = word == "title" and "place" in names.words(key) and "." not in key
        return profile.follows(column, key) and (claimed or placed or profile.repeats(key) > 0.5)
    if claimed and (word == "name" or profile.repeats(column) > 0.5):
        return not any(names.words(c) & {"username", "email"} for c in profile.values) or (
            profile.repeats(column) > 0 or any(map(names.branch_rank, profile.values))
        )
    guests = any(
        names.words(c) & _GUEST_DETAILS or names.is_con(c) for c in profile.values
    ) or profile.share(column, lambda v: re.match(r"(?i)anonym|guest|a google user|customer", v))
    crowded = cells.total() >= 10 * len(cells) and profile.repeats(column) > 0.98
    return word == "name" and crowded and not guests


def _is_one_name(profile: Profile, column: str) -> bool:
    """Whatever the case, the punctuation and the odd damaged character."""
    cells = profile.values[column]
    return len({re.sub(r"[^a-z\d]", "", cell.lower()) or cell for cell in cells}) == 1


def _tells_branches(profile: Profile, column: str, *, named: bool) -> bool:
    rank = names.branch_rank(column)
    reviewers = any(map(_names_person, set(profile.values) - {column} - _business_names(profile)))
    if rank > 2 and (names.squash(column) != "address" or not reviewers):
        return True
    # `location` and `city` are as often where the reviewer lives, and then they seldom repeat.
    if rank < (1 if named else 2) or not _holds_words(profile, column):
        return False
    if profile.rows < 20:
        return not reviewers or (profile.repeats(column) > 0.5 and (named or rank > 2))
    return profile.repeats(column) > 0.9


def _business_names(profile: Profile) -> set[str]:
    return {column for column in profile.values if names.business_rank(column)}
