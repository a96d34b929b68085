"""Starting a training from the API and from the admin."""

import pytest
from rest_framework.test import APIClient

from kpa_server.accounts.services import create_token
from tests.checkpoints import reviewed_domain
from tests.conftest import signed_in

URL = "/api/v1/domains/inns/trainings/"


@pytest.fixture
def domain(db):
    return reviewed_domain(each=2)


@pytest.fixture
def post(admin, domain):
    client = APIClient()
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {create_token(admin, 'tests')}")
    return lambda **body: client.post(URL, body, format="json")


def test_asking_twice_queues_one_job(post, domain, admin):
    answers = [post(part="sentiment", epochs=1, activate=True) for _ in range(2)]
    job = domain.jobs.get()
    assert [(it.status_code, it.json()["id"]) for it in answers] == [(202, job.pk)] * 2
    assert (job.kind, job.user, job.params["epochs"]) == ("train", admin, 1)


def test_an_analyst_may_not_train(api, domain):
    assert api.post(URL, {"part": "sentiment"}, format="json").status_code == 403


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ({"part": "match"}, "lacks argkp/arguments_train.csv"),
        ({"part": "key_point_quality"}, "not a valid choice"),
        ({"part": "sentiment", "data": "elsewhere"}, "no such field"),
        ({"part": "sentiment", "epochs": 0}, "Epochs must be more than 0"),
        ({"part": "sentiment", "learning_rate": -1}, "Learning rate must be more than 0"),
        ({"part": "sentiment", "seed": 2**40}, "Seed must be from 0"),
        ({"part": "sentiment", "threshold": 1}, "between 0 and 1"),
    ],
)
def test_what_cannot_work_is_refused_before_it_queues(post, domain, body, reason):
    answer = post(**body)
    assert (answer.status_code, domain.jobs.count()) == (400, 0)
    assert reason in answer.text


def test_the_admins_action_asks_first_and_keeps_the_form_on_an_error(admin, domain):
    def act(**fields):
        chosen = {"action": "train", "_selected_action": domain.pk}
        return signed_in(admin).post("/admin/mining/domain/", chosen | fields, follow=True)

    assert "Start training" in act().text
    refused = act(part="argument_quality", checkpoint="my/model").text
    assert "lacks argq/train.csv" in refused
    assert "my/model" in refused
    assert not domain.jobs.exists()
    assert "Follow its progress" in act(part="language_model", checkpoint="", max_steps="5").text
    assert domain.jobs.get().params["max_steps"] == 5
