"""The matcher's proposals as a list of edits, each ready to be made."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from annotation.models import Draft
from annotation.services import evidence
from annotation.services.editor import drafts
from annotation.services.editor.commands import Command
from annotation.services.editor.entries import Entries, Entry, dropped, kept, load
from annotation.services.evidence.answers import Proposals
from mining.errors import InputError
from mining.services import summaries
from mining.services.key_points import Point

MAX_DISMISSED = 500
KEY_CHARACTERS = 400
# There is always one more rare point to add, so without a floor the list would never end.
LEAST_SHARE = 0.01
_ADDITION = re.compile(r"add:(?P<polarity>positive|negative):(?P<text>.+)")


@dataclass(frozen=True)
class Proposal:
    key: str
    title: str
    why: str
    edit: Command
    opposite: "Proposal | None" = None
    """For a merge, the one that keeps the other key point."""


@dataclass(frozen=True)
class Todo:
    revision: int
    proposals: list[Proposal]
    wordings: dict[int, list[str]]
    """By id, other ways to say a key point, from its own sentences."""


def of(draft: Draft) -> Todo:
    entries = load(draft.entries)
    found = evidence.proposals(draft.domain, kept(entries), dropped(entries) + _declined(draft))
    # An analyst's own wording is not second-guessed.
    rephrased = {pk for pk, it in load(draft.base).items() if it.text != entries[pk].text}
    least = LEAST_SHARE * summaries.current_analysis(draft.domain).reviews
    found = replace(found, additions=[it for it in found.additions if it.reviews >= least])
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


def _declined(draft: Draft) -> list[Point]:
    """Skipped additions count as dropped, or each would come back in other words."""
    found = filter(None, map(_ADDITION.fullmatch, draft.dismissed))
    return [Point(-place, it["text"], it["polarity"]) for place, it in enumerate(found, 1)]


def _edits(found: Proposals, entries: Entries, rephrased: set[int]) -> Iterator[Proposal]:
    """Removals first, so that nobody polishes a key point that is about to go."""
    for fault in found.faults:
        text, edit = entries[fault.id].text, Command("drop", [fault.id], reason=fault.reason)
        yield Proposal(f"drop:{fault.id}", f"Drop “{text}”", fault.explanation, edit)
    for pair in found.duplicates:
        keep, other = entries[pair.keep], entries[pair.merge]
        yield replace(_merger(keep, other), opposite=_merger(other, keep))
    for pk in found.better:
        if pk not in rephrased:
            text = found.wordings[pk][0]
            title = f"Rephrase “{entries[pk].text}” as “{text}”"
            why = "One of its own sentences says it better."
            yield Proposal(f"rephrase:{pk}", title, why, Command("rephrase", [pk], text))
    for new in found.additions:
        why = f"A missing {new.polarity} point, in {new.reviews:,} reviews."
        edit = Command("add", text=new.text, polarity=new.polarity)
        yield Proposal(f"add:{new.polarity}:{new.text}", f"Add “{new.text}”", why, edit)
    for theme in found.themes:
        listed = ", ".join(f"“{entries[pk].text}”" for pk in theme.ids)
        title, edit = f"Group under “{theme.name}”", Command("theme", theme.ids, theme.name)
        why = f"The theme would count each review once that makes any of: {listed}"
        yield Proposal(f"theme:{theme.general}", title, why, edit)


def _merger(keep: Entry, other: Entry) -> Proposal:
    key = "merge:{}:{}".format(*sorted((keep.id, other.id)))
    title, edit = f"Merge “{other.text}” into “{keep.text}”", Command("merge", [keep.id, other.id])
    return Proposal(
        key, title, "They seem to say the same. It will keep the sentences of both.", edit
    )
