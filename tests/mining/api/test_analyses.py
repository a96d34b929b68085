import pytest

from tests.analysed import analysed_domain

URL = "/api/v1/domains/hotels/analyses/"


@pytest.mark.parametrize("encoding", ["json", "multipart"])
def test_an_empty_request_mines_with_the_default_preset(api, hotels, encoding):
    response = api.post(URL, {}, format=encoding)
    assert (response.status_code, response.json()["status"]) == (202, "queued")
    assert hotels.jobs.get().params == {"mine": True, "preset": "default"}


def test_given_key_points_go_to_the_job(api, hotels):
    api.post(URL, {"key_points": [{"text": "Cosy bar.", "polarity": "positive"}]}, format="json")
    assert hotels.jobs.get().params["key_points"] == [["Cosy bar.", "positive"]]


@pytest.mark.parametrize(
    "sent",
    [{"preset": "x"}, {"key_points": []}, {"key_points": [{"text": "A", "polarity": "neutral"}]}],
)
def test_a_bad_request_names_its_field(api, hotels, sent):
    response = api.post(URL, sent, format="json")
    assert (response.status_code, list(response.json())) == (400, list(sent))


def test_an_analysis_names_its_set_models_and_threshold(api, hotels):
    found = api.get(f"{URL}{hotels.analysis_id}/").json()
    assert (found["key_point_set"]["version"], found["threshold"]) == (1, 0.625)
    assert found["bundle"] == hotels.analysis.bundle.digest
    assert api.get(URL).json()["results"] == [found]


def test_an_analysis_is_not_reached_through_another_domain(api, hotels):
    assert api.get(f"{URL}{analysed_domain('Hostels').analysis_id}/").status_code == 404
