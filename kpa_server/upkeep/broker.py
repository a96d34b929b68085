"""Reaching the broker past Celery, to check it and to tidy it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from kombu.connection import Connection

EMBEDDED = "sqla+sqlite:///"
TIMEOUT_SECONDS = 2


def embedded() -> Path | None:
    """The embedded broker's file, if that is the broker."""
    url: str = settings.CELERY_BROKER_URL
    return Path(url.removeprefix(EMBEDDED)) if url.startswith(EMBEDDED) else None


def reach() -> None:
    """Raise what the broker's client raises, unless it answers. Sends nothing."""
    if file := embedded():
        with closing(_open(file, TIMEOUT_SECONDS)) as store:
            store.execute("SELECT count(*) FROM sqlite_master")
        return
    limits = {"socket_connect_timeout": TIMEOUT_SECONDS, "socket_timeout": TIMEOUT_SECONDS}
    with Connection(settings.CELERY_BROKER_URL, transport_options=limits) as broker:
        broker.ensure_connection(max_retries=0)


def discard_consumed() -> int:
    """The embedded broker only hides a message that it has delivered. Redis deletes its own."""
    if not (file := embedded()):
        return 0
    with closing(_open(file, 60)) as store, store:
        if not store.execute("SELECT 1 FROM sqlite_master WHERE name = 'kombu_message'").fetchone():
            return 0
        return store.execute("DELETE FROM kombu_message WHERE NOT visible").rowcount


def _open(file: Path, timeout: float) -> sqlite3.Connection:
    return sqlite3.connect(f"{file.absolute().as_uri()}?mode=rw", timeout, uri=True)
