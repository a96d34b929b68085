"""The folder that holds all state. Any number of processes may prepare it at once."""

import secrets
from pathlib import Path

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from mining.services import locks

DATABASE = "kpa.sqlite3"
BROKER = "broker.sqlite3"
SECRET_KEY = "secret_key"  # noqa: S105


def create(folder: Path) -> str:
    """Make whatever is missing of the folder and its private files, and return the secret key."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    secret = folder / SECRET_KEY
    with FileLock(folder / "secret_key.lock", mode=0o600):
        # SQLite would make its files readable by all; its journals copy the mode set here.
        for path in (secret, folder / DATABASE, folder / BROKER):
            if not path.exists():
                path.touch(mode=0o600)
        if not secret.read_text():
            secret.write_text(secrets.token_urlsafe(50))
        return secret.read_text()


def set_secret_key(folder: Path, key: str) -> None:
    new = folder / f"{SECRET_KEY}.new"
    new.touch(mode=0o600)
    new.write_text(key)
    new.replace(folder / SECRET_KEY)


def migrate() -> None:
    """Bring the database up to date. Asking first spares most commands the slower `migrate`."""
    with locks.held("migrate"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
