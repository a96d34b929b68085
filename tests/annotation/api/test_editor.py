import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from mining.services import key_points
from tests.analysed import VIEW, analysed_domain, key_point_id
from tests.editing import started
from tests.matched import BREAKFAST, FRIENDLY, run

HOTELS, INNS = "/api/v1/domains/hotels/", "/api/v1/domains/inns/"


def test_a_set_is_curated_reviewed_published_and_rolled_back(api, matched, colleague):
    def post(path, client=api, **body):
        answer = client.post(url + path, body, format="json")
        assert answer.status_code < 300, answer.json()
        return answer.json()

    reviewer = APIClient()
    reviewer.force_authenticate(colleague)
    url = INNS
    draft = post("drafts/", version=1)
    url = f"{INNS}drafts/{draft['id']}/"
    addition = {"action": "add", "text": BREAKFAST, "polarity": "positive"}
    preview = post("effect/", **addition)
    assert preview["coverage_after"] > preview["coverage_before"]
    assert api.get(f"{url}proposals/").json()["proposals"]
    added = post("edits/", revision=0, **addition)["entries"][-1]
    assert len(post("undo/")["entries"]) == 4
    assert post("redo/")["revision"] == api.get(f"{url}edits/").json()["count"] == 3
    evidence = api.get(f"{url}evidence/").json()
    assert evidence["key_points"][str(added["id"])]["best"][0]["text"]
    assert evidence["coverage"] == api.get(f"{url}effect/").json()["coverage_after"]

    post("submit/", revision=3)
    assert api.get(f"{url}diff/").json()[0]["kind"] == "added"
    post("comments/", reviewer, key_point=added["id"], note="Why?")
    assert api.get(f"{url}comments/").json()["results"][0]["username"] == "colleague"
    assert post("request-changes/", reviewer, revision=3)["status"] == "returned"
    post("submit/", revision=3, note="Many say so.")
    assert post("approve/", reviewer, revision=3)["status"] == "approved"
    run(matched, **matched.jobs.get(pk=post("publish/", revision=3)["id"]).params)
    assert matched.analysis.coverage == pytest.approx(preview["coverage_after"])

    url = f"{INNS}versions/"
    assert [(it["version"], it["based_on"]) for it in api.get(url).json()["results"]] == [
        (2, 1),
        (1, None),
    ]
    assert api.get(f"{url}2/key-points/").json()[-1] == added
    assert api.get(f"{url}2/diff/1/").json()[0]["kind"] == "dropped"
    post("1/rollback/")
    assert api.get(f"{INNS}editor-events/").json()["results"][0]["kind"] == "rolled_back"


def test_a_re_mines_differences_are_read_and_decided(api, matched):
    key_points.create_set(matched, [(FRIENDLY, "positive"), (BREAKFAST, "positive")], "mined")
    url = f"{INNS}versions/2/differences/"
    present, new = api.get(url).json()
    assert (present["status"], new["status"]) == ("present", "new")
    decided = api.post(url, {"decisions": [{"id": new["id"], "decision": "add"}]}, format="json")
    assert decided.json()["entries"][-1]["text"] == BREAKFAST


def test_a_draft_starts_from_a_file_and_can_be_discarded(api, hotels):
    file = SimpleUploadedFile("list.csv", b"key_point,polarity\nGood sauna.,positive\n")
    draft = api.post(f"{HOTELS}drafts/", {"file": file}).json()
    assert [it["text"] for it in draft["entries"]] == ["Good sauna."]
    assert api.delete(f"{HOTELS}drafts/{draft['id']}/").status_code == 204
    assert api.get(f"{HOTELS}drafts/").json()["results"][0]["status"] == "discarded"


def test_a_conflict_is_a_409_and_a_bad_edit_a_400(api, hotels, analyst):
    url = f"{HOTELS}drafts/{started(hotels, analyst).pk}/edits/"
    flip = {"action": "polarity", "ids": [key_point_id(hotels, VIEW)], "revision": 0}
    bodies = [flip | {"ids": [10**30]}, flip | {"action": "burn"}, flip | {"ids": [0]}, flip, flip]
    statuses = [api.post(url, body, format="json").status_code for body in bodies]
    assert statuses == [400, 400, 400, 200, 409]


def test_a_draft_is_found_only_through_its_own_domain(api, hotels, analyst):
    draft = started(analysed_domain("Other"), analyst)
    assert api.get(f"{HOTELS}drafts/{draft.pk}/").status_code == 404


def test_the_review_policy_is_read_and_set(api, hotels):
    url = f"{HOTELS}review-policy/"
    assert api.get(url).json() == {"self_approval": False}
    assert api.put(url, {"self_approval": True}, format="json").json() == {"self_approval": True}
