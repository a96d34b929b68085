from mining.models import Domain
from tests.analysed import FRIENDLY


def test_a_domain_is_created_listed_and_deleted(api):
    created = api.post("/api/v1/domains/", {"name": "Dentists"}, format="json")
    assert created.status_code == 201
    assert created.json() == {
        "kept_columns": [],
        "name": "Dentists",
        "slug": "dentists",
        "sandbox": False,
        "reviews": 0,
        "businesses": 0,
        "busy": False,
        "analysis": None,
        "next_step": "import",
    }
    assert api.get("/api/v1/domains/").json()["results"] == [created.json()]
    assert api.delete("/api/v1/domains/dentists/").status_code == 204
    assert not Domain.objects.exists()


def test_a_name_that_is_in_use_or_missing_is_refused(api, hotels):
    assert api.post("/api/v1/domains/", {"name": "Hotels"}).status_code == 400
    assert list(api.post("/api/v1/domains/", {}).json()) == ["name"]


def test_a_domain_names_its_current_analysis(api, hotels):
    found = api.get("/api/v1/domains/hotels/").json()
    assert (found["analysis"], found["reviews"]) == (hotels.analysis_id, 7)


def test_an_export_is_served_to_a_client_that_accepts_only_csv(api, hotels):
    url = "/api/v1/domains/hotels/exports/key_points.csv"
    response = api.get(url, headers={"Accept": "text/csv"})
    assert response["Content-Type"] == "text/csv; charset=utf-8"
    assert FRIENDLY in response.getvalue().decode()
