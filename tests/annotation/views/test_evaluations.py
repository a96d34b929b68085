import csv
from io import StringIO
from xml.etree import ElementTree

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.services import control
from annotation.services.evaluation import exports
from mining.models import Domain
from tests.annotation.evaluated import evaluation_of, judge_first

LIST = "/domains/hotels/evaluations/"


@pytest.fixture
def judged(hotels):
    evaluation = evaluation_of(hotels, preset="team")
    judge_first(evaluation.campaign, 24, 40, "a")
    control.review(evaluation.campaign)
    return evaluation


def test_a_double_click_starts_one_job(hotels, analyst_client):
    assert "first approve key points" in analyst_client.get(LIST).text
    form = {"configurations": ["KPA", "RKPA-FT"], "judges": "team", "size": 50, "preset": "default"}
    assert analyst_client.post(LIST, form | {"size": 0}).status_code == 200
    for _ in range(2):
        page = analyst_client.post(LIST, form, follow=True)
    assert "Evaluation under way" in page.text
    assert hotels.jobs.get().params["configurations"] == ["KPA", "RKPA-FT"]


def test_the_page_teaches_until_there_are_labels_and_then_draws_the_curves(hotels, analyst_client):
    def read(evaluation):
        with CaptureQueriesContext(connection) as queries:
            return analyst_client.get(f"{LIST}{evaluation.pk}/").text, len(queries)

    small, large = (evaluation_of(hotels, count, preset="team") for count in (3, 40))
    before, few = read(small)
    assert "Nobody has judged the matches yet" in before
    judge_first(large.campaign, 24, 40, "a")
    control.review(large.campaign)
    page, many = read(large)
    assert page.count('<svg class="chart"') == 2
    assert "6 of 30 wrong" in page
    assert "Friendly &lt;b&gt;staff" in page
    assert many == few
    assert f"{LIST}{large.pk}/" in analyst_client.get(f"/campaigns/{large.campaign_id}/").text
    assert analyst_client.get(f"{LIST}{large.pk}/?rule=mine").status_code == 404


def test_page_api_and_command_give_the_same_files(judged, analyst_client, api, tmp_path):
    out = StringIO()
    call_command("evaluation_report", "--domain", "Hotels", "--out", tmp_path, stdout=out)
    assert "RKPA-Base: precision 80% (63%-90%) at review coverage 60%" in out.getvalue()
    for name in exports.FILES:
        path = f"{LIST}{judged.pk}/exports/{name}"
        written = (tmp_path / name).read_bytes()
        assert analyst_client.get(path).content == api.get(f"/api/v1{path}").content == written
        if name.endswith(".csv"):
            assert len({len(row) for row in csv.reader(written.decode().splitlines())}) == 1
        else:
            assert ElementTree.fromstring(written).tag.endswith("}svg")
    assert "'=Friendly" in (tmp_path / "key_points.csv").read_text()
    assert analyst_client.get(f"{LIST}{judged.pk}/exports/other.csv").status_code == 404
    with pytest.raises(CommandError, match="no such evaluation"):
        call_command("evaluation_report", "--domain", "Hotels", "--evaluation", judged.pk + 1)


def test_the_api_starts_lists_and_reads_evaluations(judged, api):
    url = f"/api/v1{LIST}"
    assert api.get(url).json()["results"][0]["configurations"] == ["RKPA-Base", "RKPA-FT"]
    found = api.get(f"{url}{judged.pk}/").json()
    assert found["rule"] == "majority"
    assert found["outcomes"][0]["curve"][-1]["precision"]["value"] == 0.6
    assert api.get(f"{url}{judged.pk}/?rule=paper").json()["outcomes"][0]["labelled"] == 0
    for bad in ({"size": 10**6}, {"configurations": ["RKPA-Manual"]}, {"min_score": 2}, {"n": 1}):
        assert api.post(url, bad, format="json").status_code == 400
    assert api.post(url, {}, format="json").json()["kind"] == "evaluate"
    Domain.objects.create(name="Other", slug="other")
    assert api.get(f"/api/v1/domains/other/evaluations/{judged.pk}/").status_code == 404
    assert "Import some first" in api.post("/api/v1/domains/other/evaluations/").json()["detail"]
