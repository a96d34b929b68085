import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from annotation.models import Judgment
from annotation.services import answering
from kpa_server.accounts.models import User
from tests.annotators import YES, HttpAnnotator, at_work, running_campaign


def post(client, key, **body):
    return client.post(f"/api/v1/work/{key}/answers/", body, "application/json")


@pytest.mark.parametrize("processes", ["one", "many"])
def test_16_annotators_racing_on_20_items_leave_exactly_200_kept_judgments(
    live_server, monkeypatch, processes
):
    if processes == "many":
        # Separate web processes would share nothing but the database and its locks.
        monkeypatch.setattr(answering, "committed", lambda work, row: work())
    # Runs of four items, so that they compete for leases throughout.
    campaign = running_campaign(20, judgments_per_item=10, min_shared=2)

    def race(_):
        annotator = HttpAnnotator(live_server.url, campaign.key)
        while annotator.standing["stage"] != "ended":
            if annotator.standing["items"]:
                annotator.answer(lambda item: YES)
            else:
                time.sleep(0.05)
                annotator.resume()
        return annotator.standing["reason"]

    with ThreadPoolExecutor(16) as pool:
        assert set(pool.map(race, range(16))) == {"finished"}
    pairs = list(Judgment.objects.filter(kept=True).values_list("item", "participant"))
    assert len(set(pairs)) == len(pairs) == Judgment.objects.count() == 200
    assert set(Counter(item for item, _ in pairs).values()) == {10}


@pytest.mark.django_db
@pytest.mark.parametrize(
    "bad",
    [
        {"answers": {"match": "invented"}},
        {"answers": {"match": "y" * 5000}},
        {"id": 2**70},
        {"id": "x"},
        {"seconds": -1},
        {"seconds": "nan"},
    ],
)
def test_a_bad_answer_is_a_400_and_stores_nothing(client, bad):
    key = at_work(running_campaign(), "a")
    lease = client.post(f"/api/v1/work/{key}/").json()["items"][0]["id"]
    assert post(client, key, **{"id": lease, "answers": YES} | bad).status_code == 400
    assert not Judgment.objects.exists()


def test_a_key_stops_working_with_its_colleagues_account(client, annotator):
    key = at_work(running_campaign(), str(annotator.pk), "colleague")
    assert client.post(f"/api/v1/work/{key}/").status_code == 200
    User.objects.update(is_active=False)
    assert client.post(f"/api/v1/work/{key}/").status_code == 404
    assert post(client, "unknown", id=1, answers=YES).status_code == 404


@pytest.mark.django_db
def test_an_answer_takes_a_fixed_number_of_queries(client, django_assert_max_num_queries):
    key = at_work(running_campaign(), "a")
    lease = answering.resume(key)["items"][0]["id"]
    with django_assert_max_num_queries(14):
        assert post(client, key, id=lease, answers=YES).json()["done"] == 1
