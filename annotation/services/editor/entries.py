"""A draft's key points as plain values."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from annotation.models import Verdict
from mining.services.key_points import Point


@dataclass(frozen=True)
class Entry:
    id: int
    text: str
    polarity: str
    dropped: str = ""
    """A `Verdict.Reason`, or empty while it is in the set."""
    into: int | None = None
    """The key point that it was merged into."""
    theme: str = ""

    @property
    def reason(self) -> str:
        return Verdict.Reason(self.dropped).label if self.dropped else ""


Entries = dict[int, Entry]


def load(stored: Iterable[dict[str, Any]]) -> Entries:
    return {row["id"]: Entry(**row) for row in stored}


def dump(entries: Entries) -> list[dict[str, Any]]:
    return [asdict(entry) for entry in entries.values()]


def swapped(entries: Entries, old: Entries, new: Entries) -> Entries:
    """With `new` in the place of `old`, and everything where it was."""
    return {pk: it for pk, it in entries.items() if pk in new or pk not in old} | new


def kept(entries: Entries) -> list[Point]:
    """The set that would be published, each key point with all that were merged into it."""

    def merged(pk: int) -> list[tuple[int, str]]:
        # Only dropped entries point anywhere, so no cycle can be reached from a kept one.
        return [it for child in children.get(pk, ()) for it in (child, *merged(child[0]))]

    children: dict[int | None, list[tuple[int, str]]] = {}
    for entry in entries.values():
        children.setdefault(entry.into, []).append((entry.id, entry.text))
    live = (entry for entry in entries.values() if not entry.dropped)
    return [Point(it.id, it.text, it.polarity, tuple(merged(it.id)), it.theme) for it in live]


def dropped(entries: Entries) -> list[Point]:
    return [Point(it.id, it.text, it.polarity) for it in entries.values() if it.dropped]


def named(entries: Sequence[Entry]) -> str:
    return f"“{entries[0].text}”" if len(entries) == 1 else f"{len(entries)} key points"
