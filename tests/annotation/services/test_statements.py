from annotation.services.editor import drafts
from annotation.services.evidence import asking
from tests.analysed import business_id
from tests.editing import texts
from tests.matched import BREAKFAST, KEY_POINTS, NOISY

URL = "/api/v1/domains/inns/"


def test_a_statement_gets_its_share_and_sentences_under_any_filters(matched, api):
    def ask(path="ask/", **more):
        return api.get(URL + path, {"statement": BREAKFAST} | more).data

    found = ask()
    assert [found[name] for name in ("polarity", "reviews", "base")] == ["positive", 3, 10]
    assert found["low"] < found["share"] < found["high"]
    assert (ask(stars=4)["reviews"], ask(business=business_id(matched))["base"]) == (1, 6)
    assert (ask(polarity="negative")["reviews"], ask(statement=NOISY)["polarity"]) == (
        0,
        "negative",
    )
    quotes = ask("ask/sentences/")["results"]
    assert ["breakfast" in quote["sentences"][0]["text"] for quote in quotes] == [True] * 3
    assert matched.key_point_sets.count() == 1


def test_a_bad_statement_or_filter_is_refused_and_text_stays_text(matched, api, analyst_client):
    for query in ({"statement": "?!"}, {"statement": "a" * 301}, {"statement": "Hot", "stars": 9}):
        assert api.get(f"{URL}ask/", query).status_code == 400
    page = analyst_client.get("/domains/inns/ask/", {"statement": "<b>Noisy\0</b>"})
    assert (page.status_code, "<b>Noisy" in page.text) == (200, False)


def test_a_local_key_point_comes_from_its_own_unmatched_sentences_and_can_be_promoted(matched, api):
    url = f"{URL}businesses/{business_id(matched)}/local/"
    (local,) = api.get(url).data["results"]
    assert ("breakfast" in local["text"], local["reviews"], local["base"]) == (True, 2, 6)
    assert api.get(f"{url}sentences/", {"statement": local["text"], "stars": 4}).data["count"] == 1
    other = business_id(matched, "Alpine Lodge")
    assert api.get(f"{URL}businesses/{other}/local/").data["results"] == []
    sent = {"text": local["text"], "polarity": local["polarity"]}
    assert [api.post(f"{URL}promotions/", sent).status_code for _ in range(2)] == [201, 400]
    assert set(texts(drafts.current(matched))) == {*KEY_POINTS, local["text"]}


def test_without_a_worker_the_pages_say_so(matched, analyst_client, monkeypatch):
    monkeypatch.setattr(asking, "send", lambda key: None)
    monkeypatch.setattr(asking, "START_SECONDS", 0)
    for path in ("ask/?statement=Cold", f"businesses/{business_id(matched)}/local/"):
        assert "interactive worker" in analyst_client.get(f"/domains/inns/{path}").text
