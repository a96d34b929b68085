import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection

from annotation.models import Draft
from annotation.services.editor import commands, editing
from annotation.services.editor.entries import kept, load
from mining.errors import ConflictError, InputError
from tests.analysed import DIRTY, FRIENDLY, NOISY, VIEW
from tests.editing import edit, id_of, texts


def test_several_key_points_are_dropped_restored_and_flipped_at_once(draft, analyst):
    edit(draft, analyst, "drop", VIEW, DIRTY, reason="uninformative")
    assert texts(draft) == [FRIENDLY, NOISY]
    edit(draft, analyst, "restore", VIEW, DIRTY)
    edit(draft, analyst, "polarity", VIEW, DIRTY)
    assert [row["polarity"][:3] for row in draft.entries] == ["pos", "neg", "neg", "pos"]


def test_a_merge_passes_on_what_was_merged_before(draft, analyst):
    edit(draft, analyst, "add", text="Bad rooms.", polarity="negative")
    edit(draft, analyst, "merge", NOISY, DIRTY)
    edit(draft, analyst, "merge", "Bad rooms.", NOISY)
    assert kept(load(draft.entries))[-1].merged == tuple(
        (id_of(draft, it), it) for it in (NOISY, DIRTY)
    )


def test_adding_what_was_dropped_restores_it(draft, analyst):
    before = draft.entries
    edit(draft, analyst, "drop", VIEW, reason="invalid")
    edit(draft, analyst, "add", text=VIEW, polarity="positive")
    assert draft.entries == before


@pytest.mark.parametrize(
    ("action", "chosen", "more", "message"),
    [
        ("rephrase", [VIEW], {"text": "friendly STAFF"}, "in the set twice"),
        ("rephrase", [VIEW], {"text": " ?! "}, "in a few words"),
        ("rephrase", [VIEW], {"text": "x" * 301}, "Shorten it"),
        ("rephrase", [VIEW, NOISY], {"text": "Fine."}, "one key point at a time"),
        ("add", [], {"text": "Fine."}, "positive or negative"),
        ("merge", [VIEW, VIEW], {}, "two or more"),
        ("merge", [VIEW, NOISY], {}, "Change the polarity first"),
        ("drop", [VIEW], {}, "Give a reason"),
        ("restore", [VIEW], {}, "is not dropped"),
        ("polarity", [], {}, "Choose one or more"),
        ("polarity", [VIEW], {"seen": 5}, "only at revision 0"),
    ],
)
def test_a_bad_edit_says_why_and_changes_nothing(draft, analyst, action, chosen, more, message):
    with pytest.raises(InputError, match=message):
        edit(draft, analyst, action, *chosen, **more)
    draft.refresh_from_db()
    assert (draft.entries, draft.revision) == (draft.base, 0)


def test_an_edit_that_changes_nothing_is_not_logged(draft, analyst):
    edit(draft, analyst, "rephrase", VIEW, text=f" {VIEW} ")
    assert not draft.edits.exists()


def test_a_stale_edit_is_refused_only_if_its_own_key_points_changed(draft, analyst, colleague):
    edit(draft, analyst, "polarity", VIEW)
    edit(draft, colleague, "drop", DIRTY, reason="invalid", seen=0)
    with pytest.raises(ConflictError, match="analyst got there first"):
        edit(draft, colleague, "merge", NOISY, VIEW, seen=0)
    assert texts(draft) == [FRIENDLY, VIEW, NOISY]


@pytest.mark.django_db(transaction=True)
def test_of_simultaneous_edits_to_one_key_point_exactly_one_is_saved(draft, analyst):
    def rephrase(text):
        command = commands.Command("rephrase", [id_of(draft, VIEW)], text)
        try:
            editing.apply(Draft.objects.get(pk=draft.pk), analyst, command, 0)
        except ConflictError:
            return None
        finally:
            connection.close()
        return text

    with ThreadPoolExecutor(4) as pool:
        (winner,) = filter(None, pool.map(rephrase, "abcd"))
    assert texts(draft)[1] == winner


def test_undo_takes_back_ones_own_edit_and_a_new_edit_ends_redo(draft, analyst, colleague):
    edit(draft, analyst, "drop", VIEW, reason="invalid")
    edit(draft, colleague, "drop", DIRTY, reason="invalid")
    editing.undo(draft, analyst)
    assert texts(draft) == [FRIENDLY, VIEW, NOISY]
    edit(draft, analyst, "polarity", NOISY)
    with pytest.raises(InputError, match="nothing to redo"):
        editing.redo(draft, analyst)


def test_undo_spares_a_colleagues_later_edit_and_then_goes_past_it(draft, analyst, colleague):
    edit(draft, analyst, "drop", DIRTY, reason="invalid")
    edit(draft, analyst, "rephrase", VIEW, text="Mine.")
    edit(draft, colleague, "rephrase", "Mine.", text="Theirs.")
    with pytest.raises(ConflictError, match="cannot undo"):
        editing.undo(draft, analyst)
    editing.undo(draft, analyst)
    assert texts(draft) == [FRIENDLY, "Theirs.", NOISY, DIRTY]


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_edits_is_undone_and_redone_state_by_state(draft, analyst, seed):
    chance, states = random.Random(seed), [draft.entries]
    for number in range(40):
        ids = chance.sample(list(load(draft.entries)), chance.randint(1, 2))
        polarity, action = chance.choice(["positive", "negative"]), chance.choice(commands.ACTIONS)
        command = commands.Command(action, ids, f"Text {number}", polarity, "invalid")
        with suppress(InputError):
            editing.apply(draft, analyst, command, draft.revision)
        states += [draft.entries] * (draft.entries != states[-1])
    assert len(states) > 10
    for replay, expected in ((editing.undo, states[-2::-1]), (editing.redo, states[1:])):
        for state in expected:
            replay(draft, analyst)
            assert draft.entries == state


def test_an_undo_does_not_take_away_what_a_colleague_has_merged_into(draft, analyst, colleague):
    edit(draft, analyst, "add", text="Bad rooms.", polarity="negative")
    edit(draft, analyst, "merge", "Bad rooms.", DIRTY)
    edit(draft, colleague, "merge", "Bad rooms.", NOISY)
    editing.undo(draft, analyst)
    with pytest.raises(ConflictError, match="cannot undo"):
        editing.undo(draft, analyst)
    assert texts(draft) == [FRIENDLY, VIEW, DIRTY, "Bad rooms."]
