from annotation.services.analyst_labels import labels, record_approval, withdraw
from annotation.services.retraining.gathering import gather
from mining.services import overrides
from tests.analysed import FRIENDLY, analysed_domain, key_point_id
from tests.matched import sentence_id


def said(domain):
    return {(it.source, it.key_point, it.sentence, it.positive) for it in labels(domain)}


def test_approvals_and_drops_are_labels_but_redundancy_is_none(hotels, analyst):
    dropped = [("Nice.", "uninformative"), ("Kind staff.", "redundant")]
    record_approval(hotels, "draft 1", [FRIENDLY], dropped, analyst)
    assert said(hotels) == {("approval", FRIENDLY, "", True), ("drop", "Nice.", "", False)}


def test_an_undone_drop_and_a_void_approval_are_no_labels(hotels, analyst):
    record_approval(hotels, "draft 1", [], [("Nice.", "uninformative")], analyst)
    record_approval(hotels, "draft 1", [FRIENDLY], [], analyst)
    record_approval(hotels, "draft 2", [], [(FRIENDLY, "invalid")], analyst)
    assert said(hotels) == {("drop", FRIENDLY, "", False)}
    withdraw(hotels, "draft 2")
    assert said(hotels) == {("approval", FRIENDLY, "", True)}


def test_an_override_is_a_match_label_of_the_texts_judged_until_undone(hotels, analyst):
    pair = sentence_id(hotels, "Kind people."), key_point_id(hotels)
    mark = overrides.mark(hotels, *pair, False, analyst, "A draft's wording.")
    assert said(hotels) == {("override", "A draft's wording.", "Kind people.", False)}
    overrides.undo(hotels, mark.pk)
    assert said(hotels) == set()


def test_labels_cross_domains_by_choice_and_never_from_a_sandbox(hotels, analyst):
    sandbox, other = analysed_domain("Trial"), analysed_domain("Inns")
    sandbox.sandbox = True
    record_approval(sandbox, "draft 1", ["Invented."], [], analyst)
    record_approval(other, "draft 2", ["Real."], [], analyst)
    assert said(hotels) == set()
    gathered = gather(hotels, "key_point_quality", [sandbox, other])
    assert [row.source for row in gathered.rows] == ["Inns: Approved in the editor"]
    assert [it.sandbox for it in labels(sandbox)] == [True]
