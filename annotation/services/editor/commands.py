"""What each kind of edit does to a draft's entries. Nothing here is stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from annotation.models import Verdict
from annotation.services.editor.entries import Entries, Entry, named
from mining.errors import InputError
from mining.formats.key_points import MAX_KEY_POINTS, checked
from mining.kpa.wording import normalised


@dataclass(frozen=True)
class Command:
    action: str
    ids: Sequence[int] = ()
    """A merge keeps the first."""
    text: str = ""
    """Of a `theme`: its name, or nothing to take the key points out of theirs."""
    polarity: str = ""
    reason: str = ""


Outcome = tuple[str, list[Entry]]


def outcome(entries: Entries, command: Command, new_id: int = 0) -> tuple[str, Entries]:
    """A sentence for the log, and the entries that the command touches as it leaves them."""
    if command.action == "add":
        summary, changed = _add(entries, command, new_id)
    else:
        if not command.ids or any(pk not in entries for pk in command.ids):
            raise InputError("Choose one or more key points of this draft.")
        restoring = command.action == "restore"
        chosen = [entries[pk] for pk in dict.fromkeys(command.ids)]
        if wrong := [it for it in chosen if bool(it.dropped) != restoring]:
            state = "is not dropped" if restoring else "is dropped. Restore it first"
            raise InputError(f"“{wrong[0].text}” {state}.")
        if command.action == "theme":
            others = {pk: it for pk, it in entries.items() if pk not in command.ids}
            command = replace(command, text=_spelling(others, command.text))
        summary, changed = _ACTIONS[command.action](chosen, command)
    after = {entry.id: entry for entry in changed}
    check(entries | after)
    return summary, after


def check(entries: Entries) -> None:
    seen: dict[str, Entry] = {}
    for entry in entries.values():
        if not entry.dropped and seen.setdefault(normalised(entry.text), entry) is not entry:
            raise InputError(
                f"“{entry.text}” would be in the set twice. Merge the two, or word it differently."
            )
    if len(seen) > MAX_KEY_POINTS:
        raise InputError(f"A set holds at most {MAX_KEY_POINTS:,} key points.")


def _spelling(entries: Entries, theme: str) -> str:
    """“rooms” joins the theme “Rooms”, and does not start another."""
    known = (it.theme for it in entries.values() if it.theme and not it.dropped)
    return next((it for it in known if normalised(it) == normalised(theme)), theme)


def _tidy(text: str, polarity: str) -> tuple[str, str]:
    if not normalised(text):
        raise InputError("Write the key point in a few words, such as “The staff were friendly”.")
    return checked([(text, polarity)])[0]


def _add(entries: Entries, command: Command, new_id: int) -> Outcome:
    text, polarity = _tidy(command.text, command.polarity)
    for it in entries.values():
        # Under its old id, so that it keeps its history and the marks on its matches.
        if it.dropped and normalised(it.text) == normalised(text):
            return f"Restored “{text}”", [Entry(it.id, text, polarity, theme=it.theme)]
    return f"Added “{text}”", [Entry(new_id, text, polarity)]


def _rephrase(chosen: list[Entry], command: Command) -> Outcome:
    if len(chosen) > 1:
        raise InputError("Rephrase one key point at a time.")
    text, _ = _tidy(command.text, chosen[0].polarity)
    return f"Rephrased {named(chosen)} as “{text}”", [replace(chosen[0], text=text)]


def _merge(chosen: list[Entry], command: Command) -> Outcome:
    keeper, *others = chosen
    if not others:
        raise InputError("Choose two or more key points to merge.")
    if any(it.polarity != keeper.polarity for it in others):
        raise InputError("Praise cannot be merged with a complaint. Change the polarity first.")
    gone = [replace(it, dropped=Verdict.Reason.REDUNDANT.value, into=keeper.id) for it in others]
    keeper = replace(keeper, theme=next((it.theme for it in chosen if it.theme), ""))
    return f"Merged {named(others)} into “{keeper.text}”", [keeper, *gone]


def _drop(chosen: list[Entry], command: Command) -> Outcome:
    if command.reason not in Verdict.Reason.values:
        raise InputError(f"Give a reason for the drop: {', '.join(Verdict.Reason.values)}.")
    gone = [replace(it, dropped=command.reason) for it in chosen]
    return f"Dropped {named(chosen)}: {gone[0].reason.lower()}", gone


def _restore(chosen: list[Entry], command: Command) -> Outcome:
    return f"Restored {named(chosen)}", [replace(it, dropped="", into=None) for it in chosen]


def _polarity(chosen: list[Entry], command: Command) -> Outcome:
    other = {"positive": "negative", "negative": "positive"}
    sides = [command.polarity or other[it.polarity] for it in chosen]
    # A theme is all praise or all complaints.
    moved = [
        it if side == it.polarity else replace(it, polarity=side, theme="")
        for it, side in zip(chosen, sides, strict=True)
    ]
    return f"Changed the polarity of {named(chosen)}", moved


def _theme(chosen: list[Entry], command: Command) -> Outcome:
    if not command.text.strip():
        return f"Took {named(chosen)} out of any theme", [replace(it, theme="") for it in chosen]
    if len({it.polarity for it in chosen}) > 1:
        raise InputError("A theme holds either praise or complaints. Choose from one side.")
    name, _ = _tidy(command.text, chosen[0].polarity)
    return f"Put {named(chosen)} in the theme “{name}”", [replace(it, theme=name) for it in chosen]


_ACTIONS: dict[str, Callable[[list[Entry], Command], Outcome]] = {
    "rephrase": _rephrase,
    "merge": _merge,
    "drop": _drop,
    "restore": _restore,
    "polarity": _polarity,
    "theme": _theme,
}
ACTIONS = ("add", *_ACTIONS)
