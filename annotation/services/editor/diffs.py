"""What differs between two states of a domain's key points."""

from dataclasses import dataclass

from annotation.models import Draft
from annotation.services.editor.entries import Entries, Entry, load

KINDS = ("added", "rephrased", "moved", "merged", "dropped", "unchanged")


@dataclass(frozen=True)
class Line:
    id: int
    kind: str
    """One of KINDS. A key point that has `moved` has the other polarity, and maybe other words."""
    text: str
    polarity: str
    was: str = ""
    reason: str = ""
    into: str = ""


def of(draft: Draft) -> list[Line]:
    return between(load(draft.base), load(draft.entries))


def between(old: Entries, new: Entries) -> list[Line]:
    """Each key point that is in either set, the changes first."""
    lines = []
    for pk, entry in (old | new).items():
        before, after = _live(old.get(pk)), _live(new.get(pk))
        if after:
            was = before.text if before and before.text != after.text else ""
            kind = "rephrased" if was else "unchanged"
            if before is None or before.polarity != after.polarity:
                kind = "moved" if before else "added"
            lines.append(Line(pk, kind, after.text, after.polarity, was))
        elif before:
            into = new[entry.into].text if entry.into in new else ""
            kind = "merged" if into else "dropped"
            was = before.text if before.text != entry.text else ""
            lines.append(Line(pk, kind, entry.text, before.polarity, was, entry.reason, into))
    return sorted(lines, key=lambda line: (KINDS.index(line.kind), line.polarity != "positive"))


def _live(entry: Entry | None) -> Entry | None:
    return entry if entry and not entry.dropped else None
