import socket

import pytest
from django.db import connection

pytestmark = pytest.mark.django_db


def test_anyone_may_ask_by_any_address_and_without_tls(client, settings, django_assert_num_queries):
    settings.SECURE_SSL_REDIRECT = True
    with django_assert_num_queries(1):
        answer = client.get("/health/", headers={"host": "balancer.invalid"})
    assert (answer.status_code, answer.json()) == (200, {"database": "ok", "broker": "ok"})
    assert not answer.cookies
    assert client.post("/health/").status_code == 405


def test_a_broker_that_is_down_gives_503_and_only_the_log_says_why(client, settings, caplog):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.CELERY_BROKER_URL = f"redis://:hunter2@127.0.0.1:{deaf.getsockname()[1]}/0"
        answer = client.get("/health/")
    assert (answer.status_code, answer.json()) == (503, {"database": "ok", "broker": "down"})
    assert "Cannot reach the broker" in caplog.text
    assert "hunter2" not in caplog.text


def test_a_damaged_embedded_broker_gives_503(client, settings, tmp_path):
    (tmp_path / "broker").write_text("Not a database. " * 100)
    settings.CELERY_BROKER_URL = f"sqla+sqlite:///{tmp_path / 'broker'}"
    assert client.get("/health/").json()["broker"] == "down"


def test_a_database_without_its_tables_gives_503(client):
    connection.cursor().execute("ALTER TABLE django_migrations RENAME TO elsewhere")
    answer = client.get("/health/")
    assert (answer.status_code, answer.json()) == (503, {"database": "down", "broker": "ok"})
