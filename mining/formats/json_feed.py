"""Feeding a large JSON document to ijson, which would build a record of any size or depth."""

import re
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import IO

from mining.errors import InputError
from mining.formats import limits
from mining.formats.values import too_deep

_PIECE = limits.MB // 16
_STEPS = {"[": 1, "{": 1, "]": -1, "}": -1, ",": 0}
_MARK = re.compile(r"[][{},]")


class Feed:
    """A binary file for ijson, whose records are in a list at the depth `level`."""

    def __init__(self, head: str, rest: IO[str] | None, level: int) -> None:
        start = (head[i : i + _PIECE] for i in range(0, len(head), _PIECE))
        pieces = chain(start, iter(lambda: rest.read(_PIECE) if rest else "", ""))
        self._pieces = _watched(pieces, level)

    def read(self, size: int) -> bytes:
        return next(self._pieces, "").encode() if size else b""


def _watched(pieces: Iterator[str], level: int) -> Iterator[str]:
    depth, held, in_string, escape = 0, 0, 0, ""
    for piece in pieces:
        plain = (escape + piece).replace("\\\\", "").replace('\\"', "")
        escape = "\\" if plain.endswith("\\") else ""
        parts = plain.split('"')
        marks = _MARK.findall("".join(parts[in_string::2]))
        in_string = (in_string + len(parts) - 1) % 2
        depths = list(accumulate(map(_STEPS.__getitem__, marks), initial=depth))
        depth = depths[-1]
        if max(depths) > limits.NESTING:
            raise too_deep()
        held = 0 if marks and min(depths) <= level else held + len(piece)
        if held > limits.RECORD_CHARACTERS:
            raise InputError(
                f"One record of the JSON has more than {limits.RECORD_CHARACTERS:,} characters. "
                "Save it as JSON Lines, with one review a line."
            )
        yield piece
