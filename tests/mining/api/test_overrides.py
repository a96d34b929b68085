from tests.analysed import FRIENDLY, analysed_domain, key_point_id
from tests.matched import counts, sentence_id

BASE = "/api/v1/domains/hotels/"


def test_a_match_is_marked_listed_and_undone(hotels, api):
    staff = key_point_id(hotels)
    best = api.get(f"{BASE}key-points/{staff}/matches/").json()["results"][0]["sentences"][0]
    sent = {"sentence": best["id"], "key_point": staff, "correct": False}
    made = api.post(f"{BASE}overrides/", sent, format="json").json()
    assert (made["sentence_text"], made["key_point_text"]) == ("Warm welcome.", FRIENDLY)
    assert (made["user"], made["outdated"], counts(hotels)[staff]) == ("analyst", False, 2)
    assert api.get(f"{BASE}overrides/").json()["results"] == [made]
    assert api.get(f"{BASE}overrides/?outdated=true").json()["results"] == []

    analysed_domain("Inns")
    assert api.delete(f"/api/v1/domains/inns/overrides/{made['id']}/").status_code == 404
    assert api.delete(f"{BASE}overrides/{made['id']}/").status_code == 204
    assert (api.get(f"{BASE}overrides/").json()["count"], counts(hotels)[staff]) == (0, 3)


def test_a_mark_must_say_right_or_wrong(hotels, api):
    sent = {"sentence": sentence_id(hotels, "Good sauna."), "key_point": key_point_id(hotels)}
    assert list(api.post(f"{BASE}overrides/", sent, format="json").json()) == ["correct"]
