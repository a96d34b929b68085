"""From the cells of a row to the words that the reviewer wrote."""

import html
import re
import unicodedata

_MISSING = frozenset({"", "nan", "null", "none", "n/a", "na", "<na>", "nat", "undefined", "-"})
_ERROR = re.compile(r"#(N/A|NAME\?|VALUE!|REF!|DIV/0!|NULL!|NUM!|ERROR!)")
_BREAK = re.compile(r"</?(br|p|div|li|ul|ol)(\s+[\w-]+=[^<>]*)?\s*/?>", re.IGNORECASE)
_TAG = re.compile(r"</?(a|b|i|u|em|strong|span|font|img)(\s+[\w-]+=[^<>]*)?\s*/?>", re.IGNORECASE)
# The semicolon is required, or "fish&notes" would become "fish¬es".
_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,10});")
_CONTROL = re.compile(
    r"\x1b\[[\d;]*m|_x000D_|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff]|\[\[(VIDEOID|ASIN):\w+\]\]"
)
_SURROGATE = re.compile("[\ud800-\udfff]")
# Data frames write 1 as 1.0 once a column has a gap.
_WHOLE = re.compile(r"-?\d+(\.0+)?")
_WIDE_DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")
_TRANSLATED = "(Translated by Google)"
# The replacement character, and UTF-8 or another script that was read as Windows-1252.
_DAMAGE = re.compile("\ufffd|ï¿½|â€|ðŸ|[ÃÂ][\x80-\xbf]|[\x80-\x9f]|[\xc0-\xff\u201a\u0192]{5}")
_PLACEHOLDER = re.compile(
    r"no (positive|negative|comments?|review( text)?|title)|\[?(deleted|removed)\]?"
    r"|there are no comments available for this review"
    r"|this (guest|user) didn.t (leave|write) a (comment|review).*"
    r"|the host cancell?ed this reservation.*automated posting",
    re.IGNORECASE,
)
_NOTHING = re.compile(
    r"(absolutely )?(nothing|none|nil|no|n/?a)( (at all|really|to (add|mention|report)))?",
    re.IGNORECASE,
)
_STAR_TITLE = re.compile(r"(one|two|three|four|five|[1-5](\.0)?)( out of 5)? stars?", re.IGNORECASE)
# Booking titles a review with its score's word if the guest gives no title.
_SCORE_TITLE = re.compile(
    r"exceptional|superb|wonderful|fabulous|excellent|(very )?(good|poor)|pleasant|passable|fair"
    r"|okay|disappointing|bad",
    re.IGNORECASE,
)


def is_missing(cell: str) -> bool:
    return len(cell) < 12 and (cell.strip().lower() in _MISSING or bool(_ERROR.fullmatch(cell)))


def clean_name(cell: str) -> str:
    return "" if is_missing(cell) else " ".join(clean_text(cell).split())


def storable(text: str) -> str:
    """Without control characters and halves of characters, some of which databases refuse."""
    return whole(_CONTROL.sub("", text))


def whole(text: str) -> str:
    """JSON can hold half of a character, which nothing can store, print or tokenise."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def clean_cell(cell: str) -> str:
    """One line, the same whichever program saved it."""
    return unicodedata.normalize("NFC", " ".join(storable(cell).split()))


def clean_key(cell: str) -> str:
    """An id or a code, which must be equal in rows that were typed or saved apart."""
    text = clean_cell(cell)
    return text.partition(".")[0].translate(_WIDE_DIGITS) if _WHOLE.fullmatch(text) else text


def clean_id(cell: str) -> str:
    """pandas writes 17 as 17.0 once its column has a gap."""
    text = cell.strip()
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def clean_text(text: str) -> str:
    # Most reviews need none of this, and a substring test costs far less than a search.
    if "&" in text:
        for _ in range(2):
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "<" in text:
        text = _TAG.sub("", _BREAK.sub("\n", text))
    if _TRANSLATED in text:
        text = text.partition(_TRANSLATED)[2].partition("(Original)")[0]
    if not text.replace("\n", "").isprintable() or "_x0" in text or "[[" in text:
        text = "\n".join(storable(text).splitlines()).replace("\xa0", " ")
    return (text if text.isascii() else unicodedata.normalize("NFC", text)).strip()


def join_text(title: str, bodies: list[str], sides: list[str]) -> str:
    """A title, then the texts, then pros and cons, each on its own line and without filler."""
    parts = [text for text in map(_written, bodies) if text]
    parts += [text for text in map(_written, sides) if text and not _is(_NOTHING, text)]
    title = _written(title)
    if title and not _is(_STAR_TITLE, title) and not (sides and _is(_SCORE_TITLE, title)):
        # Sites make up a missing title from the text's first words.
        opening = title.rstrip(".… ").casefold()
        if not (parts and parts[0].casefold().startswith(opening)):
            parts.insert(0, title)
    return "\n".join(dict.fromkeys(parts))


def damage(text: str) -> str:
    """The words around the first damaged character, if there is one."""
    found = None if text.isascii() else _DAMAGE.search(text)
    return text[max(0, found.start() - 30) : found.end() + 30] if found else ""


def _written(cell: str) -> str:
    text = clean_text(cell)
    return "" if is_missing(text) or _is(_PLACEHOLDER, text) or not text.strip(".-_ ") else text


def _is(pattern: re.Pattern[str], text: str) -> bool:
    return len(text) < 120 and bool(pattern.fullmatch(text.strip(".! ")))
