"""What differs between two states of a domain's key points."""

from dataclasses import dataclass

from annotation.models import Draft
from annotation.services.editor.entries import Entries, Entry, load

KINDS = ("added", "rephrased", "moved", "regrouped", "merged", "dropped", "unchanged")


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
    theme: str = ""
    was_theme: str = ""
    """Where its theme has changed: the earlier one, if it had any."""


def of(draft: Draft) -> list[Line]:
    return between(load(draft.base), load(draft.entries))


def between(old: Entries, new: Entries) -> list[Line]:
    """Each key point that is in either set, the changes first."""
    lines = []
    for pk, entry in (old | new).items():
        before, after = _live(old.get(pk)), _live(new.get(pk))
        if after:
            was = before.text if before and before.text != after.text else ""
            regrouped = before is not None and before.theme != after.theme
            kind = "rephrased" if was else "regrouped" if regrouped else "unchanged"
            if before is None or before.polarity != after.polarity:
                kind = "moved" if before else "added"
            themes = {
                "theme": after.theme,
                "was_theme": before.theme if before and regrouped else "",
            }
            lines.append(Line(pk, kind, after.text, after.polarity, was, **themes))
        elif before:
            into = new[entry.into].text if entry.into in new else ""
            kind = "merged" if into else "dropped"
            was = before.text if before.text != entry.text else ""
            lines.append(Line(pk, kind, entry.text, before.polarity, was, entry.reason, into))
    return sorted(lines, key=lambda line: (KINDS.index(line.kind), line.polarity != "positive"))


def _live(entry: Entry | None) -> Entry | None:
    return entry if entry and not entry.dropped else None
