from annotation.services.editor import drafts, editing, remine, versions
from mining.services import key_points
from tests.editing import approve, edit, started, texts
from tests.matched import BREAKFAST, DIRTY, FRIENDLY, KEY_POINTS, LOCATION, NOISY, run

PARKING = "Parking is expensive."


def mined_again(domain):
    found = KEY_POINTS | {BREAKFAST: "positive", PARKING: "negative"}
    return key_points.create_set(domain, list(found.items()), "mined")


def test_only_what_is_new_asks_for_a_decision_and_only_once(matched, analyst, colleague):
    first = started(matched, analyst)
    edit(first, analyst, "rephrase", FRIENDLY, text="Everyone made us welcome.")
    edit(first, analyst, "drop", LOCATION, reason="uninformative")
    approve(first, analyst, colleague)
    run(matched, **versions.publish(first, analyst, first.revision).params)
    mined = mined_again(matched)
    found = {it.text: it for it in remine.differences(matched, mined)}
    assert [found[it].status for it in (FRIENDLY, LOCATION)] == ["present", "dropped"]
    assert {text for text, it in found.items() if it.status == "new"} == {BREAKFAST, PARKING}
    assert remine.waiting(matched) == mined

    decisions = {found[BREAKFAST].id: "add", found[PARKING].id: "uninformative"}
    draft = remine.decide(matched, mined, analyst, decisions)
    assert set(texts(draft)) == {"Everyone made us welcome.", NOISY, DIRTY, BREAKFAST}
    assert remine.waiting(matched) is None
    assert "new" not in {it.status for it in remine.differences(matched, mined)}
    editing.undo(draft, analyst)
    assert BREAKFAST not in texts(draft)
    drafts.discard(draft, analyst)
    assert remine.waiting(matched) == mined


def test_a_re_mine_is_offered_to_a_draft_that_is_still_open(draft, hotels):
    assert remine.waiting(hotels) is None
    assert mined_again(hotels) == remine.waiting(hotels)


def test_a_loose_paraphrase_of_a_dropped_key_point_stays_dropped(matched, analyst):
    gone, loose = "Easy walk to the centre.", "Well situated for sightseeing."
    draft = drafts.start(matched, analyst, given=[(gone, "positive"), (FRIENDLY, "positive")])
    edit(draft, analyst, "drop", gone, reason="uninformative")
    # Each supports the other at about 0.7 of the threshold.
    found = [(loose, "positive"), (BREAKFAST, "positive")]
    mined = key_points.create_set(matched, found, "mined")
    fates = {it.text: (it.status, it.like_text) for it in remine.differences(matched, mined)}
    assert fates == {loose: ("dropped", gone), BREAKFAST: ("new", "")}
