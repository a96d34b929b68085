import pytest

from annotation.services import control
from tests.annotation.judged import running, spammed, upload

pytestmark = pytest.mark.django_db

ROOT = "/api/v1/campaigns/"


def test_a_team_campaign_goes_from_a_file_to_exported_labels(api):
    items = upload("item,sentence,key_point\n7,Kind people,Good staff\n")
    made = api.post(ROOT, {"name": "A", "task": "match", "preset": "team", "file": items}).json()
    assert (made["open_to_colleagues"], made["estimate"]["judgments"]) == (True, 3)
    url = f"{ROOT}{made['id']}/"
    assert api.patch(url, {"consent": "Terms"}, "json").json()["consent"] == "Terms"
    assert api.post(f"{url}launch/").json()["state"] == "running"
    file = upload("item,annotator,match\n7,a,yes\n7,b,no\n")
    assert api.post(f"{url}judgments/", {"file": file}).json()["judgments"] == 2
    [tied] = api.get(f"{url}items/?label=undecided").json()["results"]
    ruled = api.post(f"{url}items/{tied['id']}/adjudicate/", {"value": "correct"}).json()
    assert ruled["label"]["rule"] == "adjudicated"
    assert api.get(f"{url}dashboard/").json()["labels"]["correct"] == 1
    assert b"Good staff,correct,adjudicated" in b"".join(api.get(f"{url}exports/labels.csv"))
    assert api.delete(url).status_code == 400
    assert api.get(ROOT).json()["count"] == 1


def test_a_sample_is_queued_for_the_domains_current_key_points(api, hotels):
    made = api.post(ROOT, {"name": "A", "task": "match", "domains": ["hotels"]}, "json").json()
    [sample] = made["samples"]
    assert sample["key_point_sets"] == [hotels.analysis.key_point_set_id]
    assert (sample["size"], sample["job"]["status"]) == (400, "queued")


def test_annotators_come_with_kappa_and_their_audit_trail(api):
    campaign, spammer = spammed()
    control.review(campaign)
    url = f"{ROOT}{campaign.pk}/annotators/"
    first = api.get(url).json()["results"][0]
    assert (first["id"], first["status"], len(first["kappas"])) == (spammer.pk, "excluded", 2)
    after = api.post(f"{url}{spammer.pk}/status/", {"status": "included", "reason": "Fine"}).json()
    assert [change["by"] for change in after["changes"]] == ["analyst", None]


def test_check_items_are_added_edited_and_removed(api):
    url = f"{ROOT}{running('quality').pk}/known-items/"
    made = api.post(url, {"role": "check", "text": "And", "expected": {"valid": "no"}}, "json")
    edited = api.patch(f"{url}{made.json()['id']}/", {"text": "And so"}, "json").json()
    assert (edited["text"], edited["expected"]) == ("And so", {"valid": "no"})
    assert [api.delete(f"{url}{edited['id']}/").status_code for _ in range(2)] == [204, 404]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("extend/", {}),
        ("extend/", {"domains": [["nested"]]}),
        ("extend/", {"size": 10**6}),
        ("judgments/", {}),
        ("known-items/", {"role": "check", "text": "A", "key_point": "B", "expected": ["yes"]}),
    ],
)
def test_bad_input_is_a_400(api, path, body):
    assert api.post(f"{ROOT}{running().pk}/{path}", body, "json").status_code == 400
