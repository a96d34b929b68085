import pytest

from tests.analysed import FRIENDLY, business_id, key_point_id, unanalysed_domain

URL = "/api/v1/domains/hotels/"


def test_businesses_are_searched_and_sorted(api, hotels):
    found = api.get(f"{URL}businesses/?search=l&sort=name").json()["results"]
    assert [(row["name"], row["reviews"]) for row in found] == [
        ("alpine Lodge", 2),
        ("Motel Zero", 1),
    ]


def test_a_summary_gives_each_share_with_its_base(api, hotels):
    found = api.get(f"{URL}summary/?business={business_id(hotels)}").json()
    assert found["business"]["name"] == "Harbour Inn"
    assert found["positive"] == [
        {
            "id": key_point_id(hotels),
            "text": FRIENDLY,
            "polarity": "positive",
            "reviews": 2,
            "total_reviews": 4,
            "percent": 50,
            "low": pytest.approx(15.0, abs=0.1),
            "high": pytest.approx(85.0, abs=0.1),
        }
    ]


def test_without_a_business_the_answer_is_about_the_domain(api, hotels):
    summary = api.get(f"{URL}summary/").json()
    assert (summary["business"], summary["reviews"]) == (None, 7)
    key_points = api.get(f"{URL}key-points/").json()["results"]
    assert key_points == summary["positive"] + summary["negative"]


def test_a_match_has_offsets_in_code_points_into_its_review(api, hotels):
    url = f"{URL}key-points/{key_point_id(hotels)}/matches/?page_size=1&page=2"
    page = api.get(url).json()
    [quote] = page["results"]
    [sentence] = quote["sentences"]
    assert page["count"] == 3
    assert quote["review"]["text"][sentence["start"] : sentence["end"]] == "Lovely staff."


def test_what_matched_nothing_is_listed_by_sentence_and_by_review(api, hotels):
    [quote] = api.get(f"{URL}unmatched-sentences/?polarity=positive").json()["results"]
    assert quote["sentences"][0]["text"] == "Good sauna."
    assert api.get(f"{URL}unmatched-reviews/?business={business_id(hotels)}").json()["count"] == 2


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("summary/?business=x", 400),
        ("businesses/?sort=x", 400),
        ("unmatched-sentences/?polarity=neutral", 400),
        ("summary/?business=0", 404),
        (f"summary/?business={10**30}", 404),
        ("key-points/0/matches/", 404),
        (f"key-points/{10**30}/matches/", 404),
    ],
)
def test_a_bad_parameter_is_refused(api, hotels, path, status):
    assert api.get(URL + path).status_code == status


def test_a_domain_without_an_analysis_says_what_to_do(api):
    response = api.get(f"/api/v1/domains/{unanalysed_domain().slug}/summary/")
    assert response.status_code == 404
    assert "Start an analysis" in response.json()["detail"]
