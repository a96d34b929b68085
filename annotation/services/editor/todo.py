"""The matcher's proposals as a list of edits, each ready to be made."""

from collections.abc import Iterator
from dataclasses import dataclass

from annotation.models import Draft
from annotation.services import evidence
from annotation.services.editor import drafts
from annotation.services.editor.commands import Command
from annotation.services.editor.entries import Entries, dropped, kept, load
from annotation.services.evidence.answers import Proposals
from mining.errors import InputError

MAX_DISMISSED = 5000
KEY_CHARACTERS = 400


@dataclass(frozen=True)
class Proposal:
    key: str
    title: str
    why: str
    edit: Command


@dataclass(frozen=True)
class Todo:
    revision: int
    proposals: list[Proposal]
    wordings: dict[int, list[str]]
    """By id, other ways to say a key point, from its own sentences."""


def of(draft: Draft) -> Todo:
    entries = load(draft.entries)
    found = evidence.proposals(draft.domain, kept(entries), dropped(entries))
    # An analyst's own wording is not second-guessed.
    rephrased = {pk for pk, it in load(draft.base).items() if it.text != entries[pk].text}
    proposals = [it for it in _edits(found, entries, rephrased) if it.key not in draft.dismissed]
    return Todo(draft.revision, proposals, found.wordings)


def dismiss(draft: Draft, key: str) -> None:
    with drafts.changing(draft):
        if len(draft.dismissed) >= MAX_DISMISSED:
            raise InputError("Too many proposals are skipped. Bring them back first.")
        draft.dismissed = list(dict.fromkeys([*draft.dismissed, key]))


def recall(draft: Draft) -> None:
    with drafts.changing(draft):
        draft.dismissed = []


def _edits(found: Proposals, entries: Entries, rephrased: set[int]) -> Iterator[Proposal]:
    """Removals first, so that nobody polishes a key point that is about to go."""
    for fault in found.faults:
        text, edit = entries[fault.id].text, Command("drop", [fault.id], reason=fault.reason)
        yield Proposal(f"drop:{fault.id}", f"Drop “{text}”", fault.explanation, edit)
    for pair in found.duplicates:
        ids = [pair.keep, pair.merge]
        title = f"Merge “{entries[pair.merge].text}” into “{entries[pair.keep].text}”"
        why = "They seem to say the same."
        yield Proposal(f"merge:{min(ids)}:{max(ids)}", title, why, Command("merge", ids))
    for pk in found.better:
        if pk not in rephrased:
            text = found.wordings[pk][0]
            title = f"Rephrase “{entries[pk].text}” as “{text}”"
            why = "One of its own sentences says it better."
            yield Proposal(f"rephrase:{pk}", title, why, Command("rephrase", [pk], text))
    for new in found.additions:
        why = f"A {new.polarity} point that {new.reviews:,} reviews make, and the set misses."
        edit = Command("add", text=new.text, polarity=new.polarity)
        yield Proposal(f"add:{new.text}", f"Add “{new.text}”", why, edit)
