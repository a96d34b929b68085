"""Finding a name as people type it."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

# Latin, Greek, Cyrillic and the apostrophes lie below this code point; syllables lie above.
_ALPHABETS = 0x2100


def pattern(word: str) -> str:
    """A regular expression for the word, whatever its case, accents and kind of apostrophe.

    SQLite's own comparisons know only ASCII, and PostgreSQL needs an extension for accents.
    """
    letters = map(_plain, unicodedata.normalize("NFC", word))
    forms = _forms()
    return "".join(f"[{forms[it]}]" if it in forms else re.escape(it) for it in letters)


def _plain(letter: str) -> str:
    base = unicodedata.normalize("NFD", letter)[0]
    return {"’": "'", "ς": "σ"}.get(base, base.lower()) if ord(letter) < _ALPHABETS else letter


@cache
def _forms() -> dict[str, str]:
    forms: defaultdict[str, str] = defaultdict(str)
    for letter in map(chr, range(_ALPHABETS)):
        if letter.isalpha() or letter in "'’":
            forms[_plain(letter)] += letter
    return dict(forms)
