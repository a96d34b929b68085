"""What the matcher says of a draft, of its last edit, and of an edit that is not made yet."""

from dataclasses import dataclass

from annotation.models import Draft
from annotation.services import evidence
from annotation.services.editor import commands
from annotation.services.editor.entries import Entries, kept, load, swapped
from annotation.services.evidence.answers import Effect, Evidence


@dataclass(frozen=True)
class Report:
    summary: str
    names: dict[int, str]
    """The text of each key point that the effect refers to. One not yet added has the id 0."""
    edited: list[int]
    """The key points of the new set whose words, polarity or merges are not as before."""
    effect: Effect


def support(draft: Draft) -> Evidence:
    return evidence.evidence(draft.domain, _matched(load(draft.entries)))


def of_last_edit(draft: Draft) -> Report | None:
    edit = draft.edits.filter(revision=draft.revision).first()
    if edit is None:
        return None
    entries = load(draft.entries)
    before = swapped(entries, load(edit.after), load(edit.before))
    return _report(draft, edit.summary, before, entries)


def of_all_edits(draft: Draft) -> Report:
    return _report(draft, "All edits together", load(draft.base), load(draft.entries))


def preview(draft: Draft, command: commands.Command) -> Report:
    entries = load(draft.entries)
    summary, after = commands.outcome(entries, command)
    return _report(draft, summary, entries, entries | after)


def _matched(entries: Entries) -> list[evidence.Point]:
    """Themes move no sentence."""
    return [point._replace(theme="") for point in kept(entries)]


def _report(draft: Draft, summary: str, before: Entries, after: Entries) -> Report:
    names = {pk: entry.text for pk, entry in (before | after).items()}
    old, new = _matched(before), _matched(after)
    edited = [point.id for point in new if point not in old]
    return Report(summary, names, edited, evidence.effect(draft.domain, old, new))
