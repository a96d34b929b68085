"""Checking each part of an installation, whichever of the others are down. It changes nothing."""

import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils.module_loading import import_string

from kpa_server import logs
from kpa_server.backups import tables
from kpa_server.upkeep import broker, pulse
from mining.errors import InputError
from mining.neural import profiles
from mining.services import files, orphans

MIN_FREE_BYTES = 10**9
# Named, not imported: the web process shares this package, and loads no model library.
_MODELS = "mining.neural.diagnosis"


class Finding(NamedTuple):
    part: str
    state: str
    """`ok`, `FAULT`, or `unknown` behind another part's fault."""
    text: str


def examine() -> Iterator[Finding]:
    sqlite = connection.vendor == "sqlite"
    remedy = "Check the disk. If the file is damaged, move it away and run `kpa restore`."
    database = _try("database", _database, remedy if sqlite else "Start it, or fix DATABASE_URL.")
    yield database
    yield (migrations := _try("migrations", _migrations, remedy, database))
    yield (storage := _try("storage", _storage, "Check its permissions, and KPA_STORAGE_URL."))
    yield _try("free space", _space, "Check that the folder is mounted.")
    yield _try("stored files", _files, "Check KPA_STORAGE_URL.", database, migrations, storage)
    remedy = "Stop kpa, delete the file, and start again." if broker.embedded() else ""
    yield (reached := _try("broker", _broker, remedy or "Start it, or fix CELERY_BROKER_URL."))
    for queue in settings.CELERY_TASK_QUEUES:
        yield _try(f"{queue} worker", partial(_worker, queue), "Check the broker.", reached)
    yield _try("GPU", _gpu, "Reinstall torch.")
    remedy = "Delete the model from the Hugging Face cache, or reinstall kpa."
    for profile in profiles.PROFILES:
        yield _try(f"{profile} models", partial(_models, profile), remedy)


def _try(part: str, check: Callable[[], str], remedy: str, *needed: Finding) -> Finding:
    """A check raises InputError with its own remedy. Any other error gets the usual one."""
    if behind := next((it for it in needed if it.state != "ok"), None):
        return Finding(part, "unknown", f"Put right the {behind.part} first.")
    try:
        return Finding(part, "ok", check())
    except InputError as error:
        return Finding(part, "FAULT", logs.without_secrets(str(error)))
    except Exception as error:  # noqa: BLE001
        reason = logs.without_secrets(str(error).strip().partition("\n")[0]).rstrip(".")
        return Finding(part, "FAULT", f"{reason or type(error).__name__}. {remedy}")


def _database() -> str:
    connection.introspection.table_names()
    version = ".".join(map(str, connection.get_database_version()))
    return f"{connection.display_name} {version}, {connection.settings_dict['NAME']}"


def _migrations() -> str:
    executor = MigrationExecutor(connection)
    if tables.unknown(executor.loader.applied_migrations):
        raise InputError("A newer kpa has used this database. Upgrade, or restore an older backup.")
    if pending := executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise InputError(f"{len(pending)} to apply. Run `kpa migrate`, or start kpa.")
    return "all applied"


def _storage() -> str:
    name = files.write(f"doctor-{uuid4().hex}", content := os.urandom(16))
    try:
        with files.opened(name) as file:
            if file.read() != content:
                raise InputError("A file was read back changed. Check the disk or the bucket.")
    finally:
        files.delete(name)
    return f"written and read, {settings.STORAGE_URL or settings.MEDIA_ROOT}"


def _space() -> str:
    folders = [it for it in (settings.DATA_DIR, Path(settings.MEDIA_ROOT)) if it.exists()]
    free, folder = min(((shutil.disk_usage(it).free, it) for it in folders), key=lambda it: it[0])
    found = f"{free / 1e9:,.1f} GB in {folder}"
    if free < MIN_FREE_BYTES:
        raise InputError(f"Only {found}. Free some, or run `kpa prune`.")
    return found


def _files() -> str:
    if lost := orphans.missing():
        raise InputError(
            f"{len(lost)} missing, such as {lost[0]}. Check KPA_STORAGE_URL, or restore a backup. "
            "Matching a domain again remakes its opinions/."
        )
    return "every result and trained model has its own"


def _broker() -> str:
    broker.reach()
    return logs.without_secrets(str(broker.embedded() or settings.CELERY_BROKER_URL))


def _worker(queue: str) -> str:
    if host := pulse.living().get(queue):
        return f"running on {host}"
    raise InputError(f"None is running. Start `kpa serve`, or `kpa worker {queue}`.")


def _gpu() -> str:
    return str(import_string(f"{_MODELS}.gpu")())


def _models(profile: str) -> str:
    return str(import_string(f"{_MODELS}.models")(profile))
