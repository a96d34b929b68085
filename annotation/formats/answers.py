"""Reading a table of item, annotator and answer, from any crowd platform."""

from dataclasses import dataclass, field
from pathlib import Path
from sys import intern

from mining.errors import InputError
from mining.formats import limits
from mining.formats.cleaning import clean_key
from mining.formats.exports import unguarded
from mining.formats.tables import read_table

COLUMNS = ("item", "annotator", "answer")
MAX_OPTIONS = 100


@dataclass
class Answers:
    rows: list[tuple[str, str, str]] = field(default_factory=list)
    blank: int = 0
    repeated: int = 0


def read_answers(path: Path, encoding: str | None = None) -> Answers:
    """Each annotator's first answer to each item. “Yes” and “yes” are one answer."""
    found = Answers()
    given: dict[tuple[str, str], str] = {}
    spellings: dict[str, str] = {}
    for number, row in enumerate(read_table(path, COLUMNS, encoding, limits.ANSWERS)[1], 1):
        item, annotator, answer = (unguarded(clean_key(row[name])) for name in COLUMNS)
        if not answer:
            found.blank += 1
        elif not (item and annotator):
            missing = "annotator" if item else "item"
            raise InputError(f"Row {number:,} of {path.name} has no {missing}. Fill it in.")
        elif (item, annotator) in given:
            found.repeated += 1
        else:
            # Interned, since each is repeated in many rows.
            given[intern(item), intern(annotator)] = spellings.setdefault(answer.casefold(), answer)
        if len(spellings) > MAX_OPTIONS:
            raise InputError(
                f"{path.name} has more than {MAX_OPTIONS} different answers. Agreement needs "
                "answers from a fixed list, such as yes and no."
            )
    found.rows = [(*pair, answer) for pair, answer in given.items()]
    if not found.rows:
        raise InputError(f"{path.name} has no answers below its header.")
    return found
