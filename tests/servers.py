"""A database and a broker for each installation, on the servers that `.ci/with-servers` starts.

Tests have their own names for the addresses, so that they never reach a real installation's.
"""

import os
import sqlite3
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import psycopg2
from redis import Redis

SETTINGS = ("DATABASE_URL", "CELERY_BROKER_URL")


def of(data_dir):
    """The settings of the installation in this folder: none, unless the servers are under test."""
    return _made(str(data_dir)) if "KPA_TEST_DATABASE_URL" in os.environ else {}


@cache
def _made(data_dir):
    database, broker = (os.environ[f"KPA_TEST_{name}"] for name in SETTINGS)
    number = Redis.from_url(broker).incr("installations")
    with closing(psycopg2.connect(database)) as connection:
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE kpa{number}")
    return {
        "DATABASE_URL": urlsplit(database)._replace(path=f"/kpa{number}").geturl(),
        "CELERY_BROKER_URL": urlsplit(broker)._replace(path=f"/{number}").geturl(),
    }


@contextmanager
def cursor(data_dir):
    """On that installation's database. Each statement commits by itself."""
    if url := of(data_dir).get("DATABASE_URL"):
        connection = psycopg2.connect(url)
        connection.autocommit = True
    else:
        connection = sqlite3.connect(Path(data_dir, "kpa.sqlite3"), 60, isolation_level=None)
    with closing(connection):
        yield connection.cursor()
