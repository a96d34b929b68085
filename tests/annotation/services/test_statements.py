import re
from html import unescape

from django.test import Client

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
    page = analyst_client.get("/domains/inns/ask/", {"statement": "<b>Noisy</b>"})
    assert (page.status_code, "<b>Noisy" in page.text) == (200, False)
    assert analyst_client.get("/domains/inns/ask/", {"statement": "No\0isy"}).status_code == 400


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


def test_local_key_points_are_in_a_businesss_files_and_link_with_their_sentences(matched, api):
    own = f"business={business_id(matched)}"
    (local,) = api.get(f"{URL}businesses/{business_id(matched)}/local/").data["results"]
    (row,) = api.get(f"{URL}reports/summary/?{own}").data["tables"]["local_key_points"]
    assert (row["key_point"], row["reviews"], row["base"]) == (local["text"], 2, 6)
    assert api.get(f"{URL}sentences/?{row['sentences']}").data["count"] == 2
    assert api.get(f"{URL}sentences/", {"statement": local["text"]}).status_code == 400
    assert f"{BREAKFAST}</q>" in api.get(f"{URL}reports/summary.html?{own}").getvalue().decode()

    link = api.post(f"{URL}links/", {"report": "summary", "query": own}).data["url"]
    (sentences,) = re.findall(r'href="([^"]+of=statement[^"]+)"', Client().get(link).text)
    assert Client().get(unescape(sentences)).text.count("<blockquote") == 2


def test_without_a_worker_the_pages_and_files_say_so(matched, analyst_client, monkeypatch):
    monkeypatch.setattr(asking, "send", lambda key: None)
    monkeypatch.setattr(asking, "START_SECONDS", 0)
    for path in ("ask/?statement=Cold", f"businesses/{business_id(matched)}/local/"):
        assert "interactive worker" in analyst_client.get(f"/domains/inns/{path}").text
    file = analyst_client.get(f"/domains/inns/reports/summary.csv?business={business_id(matched)}")
    assert b"Local key points are left out" in file.getvalue()
