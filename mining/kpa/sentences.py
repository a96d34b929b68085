"""Splitting a review into sentences, as offsets into its text."""

import re
from collections.abc import Iterator
from hashlib import blake2b
from itertools import pairwise

import nupunkt

# Breaks that Punkt does not see. Each alternative ends where the next sentence begins.
_BREAK = re.compile(
    r"""
      [\n\r\u2028\u2029•]+
    | [!?]+[)"”']*(?=[^\W_]{2}|I\b|A\b|\s)           # "cold!staff", "cold!! staff"
    | \.{2,}\ ?(?=[A-Z][a-z]|I\b) | …\ ?(?=[A-Z])     # "cold... Staff"
    | \.(?<=[a-z\d)]\.)(?<!\b[a-z]\.)(?<!\b(?:Mr|Ms|Dr|St|Mt|Ft)\.)(?<!\b(?:Mrs|www)\.)
      (?!(?i:com|net|org|co|gov|edu|info|io|html?|jpe?g|pdf)\b)
      (?=[A-Za-z]{2}|[IAi]\b)                         # "cold.staff", not "booking.com"
    | \.(?<=[A-Z]{2}\.)(?=[A-Z][a-z]) | [.!](?=[-*][A-Za-z ])   # "BBQ.Staff", "cold.-Staff"
    | \.(?<=[a-z]{4}\.)(?<!approx\.)(?<!incl\.)(?<!blvd\.)\ (?=[a-z]{2}|i\b)
    | \ (?=(?:The|We|My|Our|This|It|Stayed)\ [a-z])    # "Noisy hotel We stayed": a title ran on
      (?<=\w{3}\ )(?<!\b(?:and|but|for)\ )(?<!\b(?:with|from|that|when)\ )
    """,
    re.VERBOSE,
)
_WORD = re.compile(r"\w+(?:['’.,/-]\w+)*")
_BULLET = re.compile(r"[\s*+.,;:>~–—-]*")

# Text without any punctuation is cut at a space, or the encoder would never see most of it.
MAX_CHARACTERS = 500


def split(text: str) -> list[tuple[int, int]]:
    """The (start, end) of each sentence, in order, without the space around it."""
    cuts = [0, *(found.end() for found in _BREAK.finditer(text)), len(text)]
    spans: list[tuple[int, int]] = []
    for start, end in pairwise(cuts):
        for first, last in _punkt(text[start:end]):
            spans.extend(_trimmed(text, start + first, start + last))
    return spans


def count_tokens(sentence: str) -> int:
    """Words, not counting punctuation."""
    return len(_WORD.findall(sentence))


def digest(sentence: str) -> int:
    """A signed 64-bit hash of the exact text."""
    return int.from_bytes(blake2b(sentence.encode(), digest_size=8).digest(), signed=True)


def _punkt(piece: str) -> list[tuple[int, int]]:
    return nupunkt.sent_spans(piece) if "." in piece.rstrip()[:-1] else [(0, len(piece))]


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while start < end:
        stop = end
        if end - start > MAX_CHARACTERS:
            space = text.rfind(" ", start + 1, start + MAX_CHARACTERS)
            stop = space if space > 0 else start + MAX_CHARACTERS
        piece = text[start:stop]
        if _WORD.search(piece):
            lead = _BULLET.match(piece)
            yield start + (lead.end() if lead else 0), start + len(piece.rstrip("•").rstrip())
        start = stop
