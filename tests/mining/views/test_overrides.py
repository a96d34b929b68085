import pytest

from tests.analysed import key_point_id
from tests.matched import counts, sentence_id

BASE = "/domains/hotels/"


def post(client, domain, text, correct, **more):
    said = {
        "sentence": sentence_id(domain, text),
        "key_point": key_point_id(domain),
        "correct": correct,
    }
    return client.post(f"{BASE}corrections/new/", said | more, follow=True)


def test_a_wrong_match_leaves_its_page_which_offers_the_undo_once(hotels, analyst_client):
    here = f"{BASE}key-points/{key_point_id(hotels)}/"
    page = post(analyst_client, hotels, "Warm welcome.", "false", next=here).text
    undo = f"{BASE}corrections/{hotels.overrides.get().pk}/undo/"
    assert "2 of 7 reviews" in page
    assert undo in page
    assert undo not in analyst_client.get(here).text
    for elsewhere in ("unmatched/", "corrections/"):
        assert undo in analyst_client.get(BASE + elsewhere).text
    assert "3 of 7 reviews" in analyst_client.post(undo, {"next": here}, follow=True).text


@pytest.mark.parametrize("page", ["unmatched/", "unmatched/reviews/"])
def test_an_unmatched_sentence_can_be_given_to_a_key_point(hotels, analyst_client, page):
    noisy = key_point_id(hotels, "Noisy rooms.")
    assert f'<option value="{noisy}">' in analyst_client.get(BASE + page).text
    post(analyst_client, hotels, "The lift was slow.", "true", key_point=noisy)
    assert counts(hotels)[noisy] == 2


@pytest.mark.parametrize(
    ("more", "reason"), [({"key_point": ""}, "Choose a key point for"), ({}, "is negative")]
)
def test_a_refusal_is_explained_on_a_page_of_this_site(hotels, analyst_client, more, reason):
    answer = post(analyst_client, hotels, "The lift was slow.", "true", next="//a.invalid/", **more)
    assert answer.redirect_chain == [(f"{BASE}corrections/", 302)]
    assert reason in answer.text
