import pytest

from annotation.services.editor import diffs, drafts, editing, todo
from annotation.services.editor.entries import kept, load
from mining.errors import InputError
from mining.services import key_points, summaries
from tests import matched as inns
from tests.analysed import DIRTY, FRIENDLY, NOISY
from tests.editing import edit, started


def themes(draft):
    return {it.text: it.theme for it in kept(load(draft.entries)) if it.theme}


def test_a_theme_is_an_edit_that_is_reviewed_joined_by_name_and_undone(hotels, analyst):
    draft = started(hotels, analyst)
    edit(draft, analyst, "theme", NOISY, text="Rooms")
    edit(draft, analyst, "theme", DIRTY, text="rooms")
    assert themes(draft) == {NOISY: "Rooms", DIRTY: "Rooms"}
    assert {it.text for it in diffs.of(draft) if it.kind == "regrouped"} == {NOISY, DIRTY}
    editing.undo(draft, analyst)
    assert themes(draft) == {NOISY: "Rooms"}
    edit(draft, analyst, "merge", DIRTY, NOISY)
    assert themes(draft) == {DIRTY: "Rooms"}


def test_a_theme_has_one_polarity(hotels, analyst):
    draft = started(hotels, analyst)
    with pytest.raises(InputError, match="either praise or complaints"):
        edit(draft, analyst, "theme", NOISY, FRIENDLY, text="All")
    edit(draft, analyst, "theme", NOISY, text="Rooms")
    edit(draft, analyst, "polarity", NOISY)
    assert themes(draft) == {}


def test_a_published_theme_counts_a_review_once_and_lasts_into_later_versions(matched, analyst):
    draft = started(matched, analyst)
    edit(draft, analyst, "theme", inns.NOISY, inns.DIRTY, text="Rooms")
    inns.publish(matched, kept(load(draft.entries)))
    (theme,) = summaries.summary(matched).themes
    each = [inns.counts(matched)[inns.published(matched)[it].id] for it in (inns.NOISY, inns.DIRTY)]
    assert (theme.topic.text, theme.reviews) == ("Rooms", sum(each) - 1)
    drafts.discard(draft, analyst)
    assert set(themes(started(matched, analyst))) == {inns.NOISY, inns.DIRTY}
    given = key_points.create_set(matched, [(inns.NOISY, "negative")], "given")
    assert key_points.points(given)[0].theme == "Rooms"


def test_a_specific_key_point_is_proposed_under_a_general_one_until_it_is_there(matched, analyst):
    texts = "The food was great.", "The pancakes were delicious.", "The steak was excellent."
    draft = drafts.start(matched, analyst, given=[(text, "positive") for text in texts])
    (proposal,) = (it for it in todo.of(draft).proposals if it.edit.action == "theme")
    editing.apply(draft, analyst, proposal.edit, draft.revision)
    assert themes(draft) == dict.fromkeys(texts, texts[0])
    assert "theme" not in {it.edit.action for it in todo.of(draft).proposals}
