"""Saving edits, and each analyst's own undo and redo.

An edit names the revision that its author was looking at. It is refused if any of its key points
has changed since, so two people can work side by side but never over each other.
"""

from typing import Any

from annotation.models import Draft, Edit
from annotation.services.editor import commands, drafts, review
from annotation.services.editor.entries import Entries, dump, load, swapped
from mining.errors import ConflictError, InputError

State = Edit.State


def apply(draft: Draft, user: Any, command: commands.Command, revision: int) -> None:
    with drafts.changing(draft):
        _refuse_overwriting(draft, set(command.ids), revision)
        entries, new_id = load(draft.entries), 0
        if command.action == "add":
            new_id = drafts.identify(draft.domain, command.text, command.polarity, entries)
        save(draft, user, *commands.outcome(entries, command, new_id))


def save(draft: Draft, user: Any, summary: str, after: Entries) -> None:
    """Make these entries one undoable edit. The caller is `changing` the draft."""
    entries = load(draft.entries)
    before = {pk: entries[pk] for pk in after if pk in entries}
    if before != after:
        draft.edits.filter(user=user, state=State.UNDONE).update(state=State.ABANDONED)
        _log(draft, user, summary, before, after, State.DONE)


def undoable(draft: Draft, user: Any) -> Edit | None:
    return draft.edits.filter(user=user, state=State.DONE).first()


def redoable(draft: Draft, user: Any) -> Edit | None:
    return draft.edits.filter(user=user, state=State.UNDONE).last()


def undo(draft: Draft, user: Any) -> None:
    _replay(draft, user, backwards=True)


def redo(draft: Draft, user: Any) -> None:
    _replay(draft, user, backwards=False)


def _replay(draft: Draft, user: Any, backwards: bool) -> None:
    verb, past = ("undo", "Undid") if backwards else ("redo", "Redid")
    with drafts.changing(draft):
        edit = (undoable if backwards else redoable)(draft, user)
        if edit is None:
            raise InputError(f"You have nothing to {verb}.")
        entries, old, new = load(draft.entries), load(edit.before), load(edit.after)
        if backwards:
            old, new = new, old
        changed = {pk for pk in old | new if old.get(pk) != new.get(pk)}
        intact = all(entries.get(pk) == old.get(pk) for pk in old | new)
        intact = intact and not changed & _merged_into_since(edit)
        if intact:
            commands.check(swapped(entries, old, new))
            _log(draft, user, f"{past}: {edit.summary}", old, new, State.REPLAY)
            edit.state = State.UNDONE if backwards else State.DONE
        else:
            # It leaves the stack, or it would bar the way to the edits behind it for good.
            edit.state = State.OVERTAKEN if backwards else State.ABANDONED
        edit.save()
    if not intact:
        raise ConflictError(
            f"Someone else has changed those key points since, so you cannot {verb} this: {edit}."
        )


def _merged_into_since(edit: Edit) -> set[int]:
    """A colleague's merge leaves the key point that stays as it was, and yet depends on it."""
    later = edit.draft.edits.filter(revision__gt=edit.revision, state=State.DONE)
    return {row["into"] for it in later.exclude(user=edit.user) for row in it.after}


def _log(draft: Draft, user: Any, summary: str, old: Entries, new: Entries, state: str) -> None:
    draft.entries = dump(swapped(load(draft.entries), old, new))
    draft.revision += 1
    draft.edits.create(
        revision=draft.revision,
        user=user,
        summary=summary,
        before=dump(old),
        after=dump(new),
        state=state,
    )
    review.void(draft, user)


def _refuse_overwriting(draft: Draft, ids: set[int], revision: int) -> None:
    if revision > draft.revision:
        raise InputError(f"This draft is only at revision {draft.revision}.")
    for edit in draft.edits.filter(revision__gt=revision).select_related("user"):
        if ids & {row["id"] for row in edit.before + edit.after}:
            raise ConflictError(
                f"Not saved, because {edit.user or 'someone'} got there first: {edit}. "
                "Make your edit again if you still want it."
            )
