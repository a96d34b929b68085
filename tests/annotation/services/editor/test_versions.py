import pytest

from annotation.services.editor import drafts, versions
from mining.errors import Cancelled, ConflictError, InputError
from mining.services import analysis, key_points
from tests.analysed import DIRTY, FRIENDLY, NOISY, VIEW, key_point_id
from tests.editing import approve, edit, id_of, texts


@pytest.fixture
def job(draft, analyst, colleague):
    edit(draft, analyst, "rephrase", FRIENDLY, text="Kind staff.")
    edit(draft, analyst, "merge", NOISY, DIRTY)
    edit(draft, analyst, "drop", VIEW, reason="uninformative")
    edit(draft, analyst, "add", text="Good sauna.", polarity="positive")
    approve(draft, analyst, colleague)
    return versions.publish(draft, analyst, draft.revision)


def test_only_an_approved_draft_is_published(draft, analyst):
    with pytest.raises(ConflictError, match="needs the status “Approved”"):
        versions.publish(draft, analyst, 0)


def test_publishing_freezes_ids_and_lineage_and_leaves_readers_the_old_set(job, draft, hotels):
    kind, noisy, _ = key_points.points(draft.result)
    assert (kind.id, kind.text) == (key_point_id(hotels, FRIENDLY), "Kind staff.")
    assert noisy.merged == ((id_of(draft, DIRTY), DIRTY),)
    assert job.params == {"key_point_set": draft.result.pk}
    assert [(it.version, it.shown) for it in versions.history(hotels)] == [(2, False), (1, True)]


def test_a_diff_names_each_change_in_either_direction(job, hotels):
    new, old = versions.history(hotels)
    assert [(it.kind, it.text, it.was or it.into) for it in versions.compare(old, new)] == [
        ("added", "Good sauna.", ""),
        ("rephrased", "Kind staff.", FRIENDLY),
        ("merged", DIRTY, NOISY),
        ("dropped", VIEW, ""),
        ("unchanged", NOISY, ""),
    ]
    backwards = [it.kind for it in versions.compare(new, old)]
    assert backwards == ["added", "added", "rephrased", "dropped", "unchanged"]


def test_a_later_draft_can_restore_what_an_earlier_one_dropped(job, draft, hotels, analyst):
    later = drafts.start(hotels, analyst, draft.result)
    edit(later, analyst, "restore", VIEW)
    assert VIEW in texts(later)


def test_rollback_is_to_a_version_that_was_shown_or_approved(hotels, analyst):
    with pytest.raises(InputError, match="already see version 1"):
        versions.roll_back(versions.get(hotels, 1), analyst)
    mined = key_points.create_set(hotels, [(VIEW, "positive")], "mined")
    with pytest.raises(InputError, match="never approved or published"):
        versions.roll_back(mined, analyst)


def test_no_draft_builds_on_a_set_that_a_cancelled_job_would_delete(matched):
    seen = []

    def progress(stage, *_):
        if stage == "Saving the summaries":
            seen.append([it.version for it in versions.history(matched)])
            seen.append(drafts.identify(matched, "Good sauna.", "positive", ()))
            raise Cancelled

    with pytest.raises(Cancelled):
        analysis.run_job(matched, {"key_points": [("Good sauna.", "positive")]}, progress)
    assert seen[0] == [1]
    assert matched.key_points.filter(pk=seen[1]).exists()
