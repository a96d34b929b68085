import pytest

from annotation.services import analyst_labels
from annotation.services.editor import drafts, editing, review
from mining.errors import ConflictError, InputError
from tests.analysed import DIRTY, FRIENDLY, NOISY, VIEW
from tests.editing import approve, edit, id_of


def kinds(domain):
    return list(domain.editor_events.order_by("pk").values_list("kind", flat=True))


def test_an_approval_gives_labels_and_an_edit_voids_both(draft, hotels, analyst, colleague):
    edit(draft, analyst, "drop", VIEW, reason="uninformative")
    edit(draft, analyst, "merge", NOISY, DIRTY)
    approve(draft, analyst, colleague)
    labels = {it.key_point: it.positive for it in analyst_labels.labels(hotels)}
    assert (draft.status, labels) == ("approved", {FRIENDLY: True, NOISY: True, VIEW: False})
    editing.undo(draft, analyst)
    assert (draft.status, analyst_labels.labels(hotels)) == ("editing", [])
    assert kinds(hotels) == ["started", "submitted", "approved", "voided"]


def test_nobody_approves_what_they_submitted(draft, analyst):
    with pytest.raises(InputError, match="Nobody approves their own work"):
        approve(draft, analyst, analyst)


def test_having_a_colleague_submit_ones_edits_does_not_get_round_that(draft, analyst, colleague):
    edit(draft, analyst, "polarity", VIEW)
    approve(draft, colleague, analyst)
    assert draft.status == "submitted"
    with pytest.raises(InputError, match="Yours need another analyst"):
        review.approve(draft, analyst, draft.revision)
    review.approve(draft, colleague, draft.revision)
    assert (draft.status, draft.self_approved) == ("approved", False)


def test_the_only_analyst_may_allow_self_approval_and_both_are_recorded(draft, hotels, analyst):
    review.allow_solo(hotels, analyst, True)
    approve(draft, analyst, analyst)
    assert (draft.status, draft.self_approved) == ("approved", True)
    assert kinds(hotels) == ["started", "solo_on", "submitted", "self_approved"]


def test_among_several_analysts_only_an_admin_allows_it(hotels, analyst, colleague, admin):
    with pytest.raises(InputError, match="There are other analysts"):
        review.allow_solo(hotels, analyst, True)
    review.allow_solo(hotels, admin, True)
    assert review.solo_allowed(hotels)
    review.allow_solo(hotels, colleague, False)
    assert not review.solo_allowed(hotels)


def test_a_reviewer_cannot_approve_a_revision_that_they_have_not_seen(draft, analyst, colleague):
    edit(draft, analyst, "polarity", VIEW)
    review.submit(draft, analyst, 1)
    with pytest.raises(ConflictError, match="edited since you read it"):
        review.approve(draft, colleague, 0)


def test_asking_for_changes_needs_a_note_or_a_comment(draft, analyst, colleague):
    review.submit(draft, analyst, 0)
    with pytest.raises(InputError, match="Say what should change"):
        review.ask_for_changes(draft, colleague, 0)
    review.comment(draft, colleague, id_of(draft, VIEW), "Of what?")
    review.ask_for_changes(draft, colleague, 0)
    with pytest.raises(ConflictError, match="Changes requested"):
        review.approve(draft, colleague, 0)


def test_an_empty_draft_cannot_be_submitted(hotels, analyst):
    with pytest.raises(InputError, match="has no key points"):
        review.submit(drafts.start(hotels, analyst), analyst, 0)
