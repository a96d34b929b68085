import pytest

from annotation.services.editor import drafts
from mining.errors import ConflictError, InputError
from mining.services import deleting, key_points
from tests.analysed import DIRTY, FRIENDLY, NOISY, VIEW, key_point_id
from tests.editing import edit, id_of, started, texts


def test_a_draft_keeps_its_sources_ids_and_puts_the_most_made_first(draft, hotels):
    assert texts(draft) == [FRIENDLY, VIEW, NOISY, DIRTY]
    assert id_of(draft, NOISY) == key_point_id(hotels, NOISY)


def test_a_list_reuses_the_ids_of_wordings_that_the_domain_knows(hotels, analyst):
    draft = drafts.start(hotels, analyst, given=[(" Good  sauna. ", "+"), (VIEW, "positive")])
    assert texts(draft) == ["Good sauna.", VIEW]
    assert id_of(draft, VIEW) == key_point_id(hotels, VIEW)


def test_a_faulty_list_leaves_no_draft(hotels, analyst):
    with pytest.raises(InputError, match="Write positive or negative"):
        drafts.start(hotels, analyst, given=[("Fine.", "neutral")])
    assert drafts.current(hotels) is None


def test_a_draft_of_a_set_with_merges_keeps_them(hotels, analyst):
    friendly, view, *_ = key_points.points(hotels.analysis.key_point_set)
    version = key_points.freeze(hotels, [friendly._replace(merged=((view.id, view.text),))])
    assert drafts.entries_of(version)[view.id].into == friendly.id


def test_a_domain_has_one_open_draft_and_a_discarded_one_takes_no_edits(draft, hotels, analyst):
    with pytest.raises(ConflictError, match="already has a draft"):
        drafts.start(hotels, analyst)
    drafts.discard(draft, analyst)
    with pytest.raises(ConflictError, match="has been discarded"):
        edit(draft, analyst, "polarity", VIEW)
    assert texts(drafts.start(hotels, analyst)) == []


def test_a_domain_is_deleted_with_its_drafts(hotels, analyst):
    draft = started(hotels, analyst)
    edit(draft, analyst, "polarity", VIEW)
    deleting.delete(hotels)
    assert not type(draft).objects.exists()
