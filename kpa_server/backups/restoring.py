"""Restoring a backup. Until one transaction commits, files are only added and nothing is lost."""

from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

from django.apps import apps
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from kombu.exceptions import OperationalError as BrokerError

from kpa_server import data_dir
from kpa_server.backups import archive, engines, saving, tables
from kpa_server.backups.archive import Manifest
from kpa_server.upkeep import pulse
from mining.errors import InputError
from mining.models import Job
from mining.progress import Progress, silent
from mining.services import files, jobs, leftovers, orphans

# An installation that nobody has used has rows in these.
_BOOKKEEPING = ("auth_permission", "axes_", "django_")
_REPLACE = "Nothing was changed. Restore into an empty installation, or add --replace."


@engines.damage_explained()
def restore(path: Path, replace: bool = False, progress: Progress = silent) -> Manifest:
    with archive.reading(path, progress) as (zipped, manifest):
        _check_schema(manifest)
        _check_stopped()
        if not replace and _holds_data():
            raise InputError(f"This installation already holds data. {_REPLACE}")
        present, wanted = set(files.names()), manifest.files
        different = [name for name in present & wanted.keys() if _checksum(name) != wanted[name]]
        if different and not replace:
            raise InputError(f"The storage has another file called {min(different)}. {_REPLACE}")
        _add_and_commit(zipped, manifest, sorted(wanted.keys() - present), progress)
        data_dir.set_secret_key(settings.DATA_DIR, zipped.read(archive.SECRET_KEY).decode())
        _write(zipped, different, progress)
        # A shared folder or bucket may hold other people's files too.
        for name in present - wanted.keys() if replace else ():
            if name.partition("/")[0] in orphans.PREFIXES:
                files.delete(name)
    engines.current().settle()
    leftovers.discard_previews()
    return manifest


def _check_schema(manifest: Manifest) -> None:
    if tables.unknown(manifest.migrations):
        raise archive.newer(manifest.version)
    expected = {
        name: set(tables.columns(it)) for name, it in tables.at(manifest.migrations).items()
    }
    if not expected or expected != {name: set(it.columns) for name, it in manifest.tables.items()}:
        raise InputError("The backup's tables do not fit its migrations. Use another copy.")


def _check_stopped() -> None:
    # A restore needs no broker, and no worker does anything without one.
    with suppress(BrokerError):
        if pulse.living():
            raise InputError("kpa is running. Stop its web servers and workers, then restore.")


def _own_tables() -> list[str]:
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    return [name for name in connection.introspection.table_names() if name.startswith(prefixes)]


def _holds_data() -> bool:
    with connection.cursor() as cursor:
        for table in _own_tables():
            cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")  # noqa: S608
            if cursor.fetchall() and not table.startswith(_BOOKKEEPING):
                return True
    return False


def _checksum(name: str) -> str:
    with files.opened(name) as file:
        return archive.checksum(file)


def _write(zipped: ZipFile, names: list[str], progress: Progress) -> None:
    for done, name in enumerate(names):
        progress("Restoring files", done, len(names))
        with zipped.open(archive.FILES + name) as file:
            files.write(name, file)


def _add_and_commit(
    zipped: ZipFile, manifest: Manifest, new: list[str], progress: Progress
) -> None:
    # SQLite changes tables in a transaction only if its checks were turned off before.
    with connection.constraint_checks_disabled(), transaction.atomic():
        try:
            _replace_tables(zipped, manifest, progress)
            _write(zipped, new, progress)
            progress("Migrating")
            _migrate()
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
            _release_jobs()
            # A ledger may be ahead of the restored rows, and can only catch up.
            for name in files.names("opinions"):
                if saving.matches(name, saving.CACHES):
                    files.delete(name)
        except BaseException:
            for name in new:
                files.delete(name)
            raise
        finally:
            ContentType.objects.clear_cache()


def _replace_tables(zipped: ZipFile, manifest: Manifest, progress: Progress) -> None:
    engine, models = engines.current(), tables.at(manifest.migrations)
    progress("Making the tables")
    for name in _own_tables():
        engine.drop(name)
    _migrate(manifest.migrations)
    done, total, name = 0, sum(it.rows for it in manifest.tables.values()), ""
    try:
        with engine.loading(list(models)):
            for name, table in manifest.tables.items():
                # A migration may have put rows there, which the backup has too.
                with connection.cursor() as cursor:
                    cursor.execute(f"DELETE FROM {connection.ops.quote_name(name)}")  # noqa: S608
                with zipped.open(archive.table_member(name)) as file:
                    for rows in tables.load(models[name], table.columns, file):
                        progress("Restoring rows", done := done + rows, total)
                # Not the highest id: files and JSON may still name those of deleted rows.
                if table.last_id and (counter := tables.counter(models[name])):
                    engine.set_last_id(name, counter, table.last_id)
            progress(name := "Building indexes")
    except (DataError, IntegrityError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(
            f"This database refuses the backup's rows ({name}: {reason}). Nothing was changed."
        ) from error


def _migrate(wanted: list[tables.Migration] | None = None) -> None:
    """Apply these migrations, or else all."""

    def settle(action: str, *_: object) -> None:
        # PostgreSQL alters no table whose deferred checks are pending. SQLite has made its own.
        if action == "apply_success" and connection.vendor != "sqlite":
            connection.check_constraints()

    executor = MigrationExecutor(connection, settle)
    targets = executor.loader.graph.leaf_nodes()
    plan = executor.migration_plan(targets)
    plan = [step for step in plan if wanted is None or (step[0].app_label, step[0].name) in wanted]
    executor.migrate(targets, plan)


def _release_jobs() -> None:
    """No process is doing the jobs that were running, and the broker has none of the queued."""
    running = Job.objects.filter(status=Job.Status.RUNNING)
    running.filter(in_command=True).update(
        status=Job.Status.FAILED,
        finished=timezone.now(),
        error="A command was running this job when the backup was made. Run the command again.",
    )
    running.update(attempts=0)
    for job in running:
        jobs.abandon(job)
    Job.objects.active().update(sent=None)
