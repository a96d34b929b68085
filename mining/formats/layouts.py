"""How a file is to be read: by the user's word, else the domain's memory, else recognition."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mining.errors import InputError
from mining.formats import columns, limits, names
from mining.formats.dates import ORDERS, find_order
from mining.formats.options import NO_COLUMN, Options, Question
from mining.formats.profiles import Profile
from mining.formats.stars import find_scale

Memory = Mapping[str, Mapping[str, Any]]
"""The layouts of earlier imports, by signature."""

ROLES = ("business_column", "business_id_column", "stars_column", "date_column", "id_column")
SCALE_GIVEN = "scale_given"
KEPT = "kept_columns"
_CONTACTS = {"email", "mail", "phone", "mobile", "telephone", "ip"}


def signature(profile: Profile) -> str:
    """Equal for two exports of one kind. Unknown columns, which come and go, do not count."""
    named = sorted(filter(names.is_known, profile.values)) or sorted(profile.values)
    return hashlib.sha256("\n".join(sorted(map(names.squash, named))).encode()).hexdigest()[:16]


def to_remember(layout: Options, given: Options, earlier: Mapping[str, Any]) -> dict[str, Any]:
    """What holds for the next export too. A column that was merely not found may turn up."""
    kept: dict[str, Any] = {
        role: NO_COLUMN for role in ROLES if NO_COLUMN in (getattr(given, role), earlier.get(role))
    }
    if given.scale or (earlier.get(SCALE_GIVEN) and earlier.get("scale") == layout.scale):
        kept[SCALE_GIVEN] = True
    if given.kept_columns or layout.kept_columns or KEPT in earlier:
        # A column that one export lacks is still wanted of the next.
        still = () if given.kept_columns else earlier.get(KEPT, ())
        kept[KEPT] = list(dict.fromkeys([*still, *layout.kept_columns]))
    found = layout.as_json()
    chosen = ("text_columns",) if given.text_columns or "text_columns" in earlier else ()
    return kept | {
        key: found[key] for key in (*ROLES, *chosen, "scale", "date_order") if key in found
    }


def kept_in(memory: Memory) -> list[str]:
    """The columns that a domain keeps, of files of any kind."""
    return list(dict.fromkeys(name for layout in memory.values() for name in layout.get(KEPT, ())))


def spelt_as(column: str, known: Sequence[str]) -> str:
    """“City” in one export and “city” in the next are one column."""
    return next((it for it in known if names.squash(it) == names.squash(column)), column)


def settle(
    profile: Profile, given: Options, earlier: Mapping[str, Any]
) -> tuple[Options, list[Question]]:
    """The layout, in which an empty column means that there is none, and what is still unclear."""
    if not 0 <= given.scale <= 100 or given.date_order not in ("", *ORDERS):
        raise InputError("The scale must be 1 to 100, and the order day-first or month-first.")
    usual = Options().updated(earlier)
    layout = _columns(profile, given, usual)
    questions: list[Question] = []
    if not layout.text_columns:
        choices = columns.open_columns(profile) or choosable(profile)
        ask = "No column is clearly the text of the reviews. Which holds it?"
        questions.append(Question("text_columns", ask, {column: column for column in choices}))
    if (column := layout.stars_column) and not given.scale:
        known = usual.scale if column == _find(profile, usual.stars_column) else 0
        site = _site_scale(profile, layout)
        sure = bool(site or earlier.get(SCALE_GIVEN))
        try:
            scale = find_scale(column, profile.values[column], usual=known or site, sure=sure)
            layout = replace(layout, scale=scale)
        except Question as question:
            questions.append(question)
    if (column := layout.date_column) and not given.date_order:
        try:
            order = find_order(column, profile.values[column], usual=usual.date_order)
            layout = replace(layout, date_order=order or usual.date_order)
        except Question as question:
            questions.append(question)
    return layout, questions


def _columns(profile: Profile, given: Options, usual: Options) -> Options:
    def pick(role: str, recognised: str) -> str:
        if wanted := getattr(given, role):
            return "" if wanted == NO_COLUMN else _chosen(profile, wanted)
        wanted = getattr(usual, role)
        return "" if wanted == NO_COLUMN else _find(profile, wanted) or recognised

    name, key = columns.find_business(profile)
    if given.business or given.business_column:
        # Another column's ids would split or merge the businesses that the user chose.
        name, key, usual = "", "", replace(usual, business_column="", business_id_column="")
    elif usual.business_column or usual.business_id_column:
        name, key = "" if usual.business_id_column != key else name, ""
    name, key = pick("business_column", name), pick("business_id_column", key)
    text = (
        tuple(_chosen(profile, column) for column in given.text_columns)
        or tuple(filter(None, (_find(profile, column) for column in usual.text_columns)))
        or columns.find_text(profile, (name, key))
    )
    return replace(
        given,
        text_columns=text,
        business_column=name,
        business_id_column=key,
        stars_column=pick("stars_column", columns.find_stars(profile)),
        date_column=pick("date_column", columns.find_date(profile)),
        id_column=pick("id_column", columns.find_id(profile, text)),
        kept_columns=_kept(profile, given, usual),
    )


def _kept(profile: Profile, given: Options, usual: Options) -> tuple[str, ...]:
    found = [_chosen(profile, it) for it in given.kept_columns if it != NO_COLUMN]
    if not given.kept_columns:
        found = [column for it in usual.kept_columns if (column := _find(profile, it))]
    for column in found:
        if column not in _keepable(profile):
            raise InputError(
                f"“{column}” may identify reviewers, so it cannot be kept. "
                "If it holds something else, rename the column."
            )
    if len(set(found)) > limits.KEPT_COLUMNS:
        raise InputError(f"At most {limits.KEPT_COLUMNS} columns can be kept.")
    return tuple(dict.fromkeys(found))


def spare(profile: Profile, layout: Options) -> list[str]:
    """The columns to offer for keeping."""
    used = {*layout.text_columns, *(getattr(layout, role) for role in ROLES)}
    return [it for it in _keepable(profile) if it not in used or it in layout.kept_columns]


def _keepable(profile: Profile) -> list[str]:
    return [
        column
        for column in choosable(profile)
        if names.squash(column) != "name" and not names.words(column) & _CONTACTS
    ]


def choosable(profile: Profile) -> list[str]:
    return [column for column in profile.values if not _is_reviewer(column)]


def _is_reviewer(column: str) -> bool:
    found = names.words(column)
    identifies = found & {"id", "name", "username", "email"} and not found & {"type", "count"}
    return names.is_person(column) and bool(identifies or names.is_person_name(column))


def _site_scale(profile: Profile, layout: Options) -> int:
    """Google Play and Booking both say `score`, and an export may hold only the lowest."""
    if "thumbsupcount" in map(names.squash, profile.values):
        return 5
    sides = [column for column in layout.text_columns if names.is_con(column)]
    booking = any(not names.words(column) & {"cons", "con"} for column in sides)
    return 10 if booking and "score" in names.words(layout.stars_column) else 0


def _find(profile: Profile, wanted: str) -> str:
    if wanted in profile.values or not wanted:
        return wanted
    return next((c for c in profile.values if names.squash(c) == names.squash(wanted)), "")


def _chosen(profile: Profile, wanted: str) -> str:
    if not (column := _find(profile, wanted)):
        raise InputError(
            f"There is no column “{wanted}”. Choose from: {', '.join(choosable(profile))}."
        )
    if _is_reviewer(column):
        raise InputError(
            f"“{column}” identifies reviewers, whose names and ids are never stored. "
            "If it holds something else, rename the column."
        )
    return column
