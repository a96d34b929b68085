"""Making a backup while kpa runs.

A stored file never changes, exists before a row names it, and is deleted only once none does. So a
snapshot's rows are whole with the files that existed just before and just after it was taken.
"""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from kpa_server import __version__, data_dir
from kpa_server.backups import archive, engines, tables
from kpa_server.backups.archive import Manifest, Table, Writer
from mining.errors import InputError
from mining.models import VectorShard
from mining.progress import Progress, silent
from mining.services import files

# These change in place or last for seconds, and kpa makes them again by itself.
CACHES = ("opinions/*/ledger-*", "shards/*", "tuning/*", "scores/*", "*/scores.sqlite3*")
VECTORS = "vectors/*"
ATTEMPTS = 20


@engines.damage_explained()
def backup(path: Path, vectors: bool = True, progress: Progress = silent) -> Manifest:
    if path.resolve().is_relative_to(Path(settings.MEDIA_ROOT).resolve()):
        raise InputError(f"{settings.MEDIA_ROOT} is what a backup holds. Name a file outside it.")
    _applied()
    left_out = CACHES if vectors else (*CACHES, VECTORS)
    copied: dict[str, str] = {}
    with archive.writing(path) as writer:
        # Most files come first, so that the snapshot is short and a second attempt costs little.
        _copy(_listed(left_out), writer, copied, progress)
        for _ in range(ATTEMPTS):
            names = _listed(left_out)
            with engines.current().snapshot():
                names |= _listed(left_out)
                if not _copy(names, writer, copied, progress):
                    continue
                manifest = _dump(writer, vectors, progress)
            manifest.sha256 |= {archive.FILES + name: copied[name] for name in sorted(names)}
            secret = (settings.DATA_DIR / data_dir.SECRET_KEY).read_bytes()
            manifest.sha256[archive.SECRET_KEY] = writer.add(archive.SECRET_KEY, [secret])
            writer.finish(manifest)
            return manifest
        raise InputError("Files kept vanishing during the backup. Try again once the jobs end.")


def matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _applied() -> list[tables.Migration]:
    applied = sorted(MigrationRecorder(connection).applied_migrations())
    if not applied:
        raise InputError("There is no database to back up. Check KPA_DATA_DIR and DATABASE_URL.")
    if tables.unknown(applied):
        raise InputError("A newer kpa has used this database. Make the backup with that version.")
    return applied


def _listed(left_out: tuple[str, ...]) -> set[str]:
    # No file of kpa's has an unsafe name, and a stray one would have the whole backup refused.
    return {it for it in files.names() if archive.is_safe(it) and not matches(it, left_out)}


def _copy(names: set[str], writer: Writer, copied: dict[str, str], progress: Progress) -> bool:
    """Add those that are new to `copied`, and say whether all of them were still there."""
    new = sorted(names - copied.keys())
    for done, name in enumerate(new):
        progress("Copying files", done, len(new))
        try:
            with files.opened(name) as file:
                # S3 fetches at the first reading, which must not fail within a member.
                file.read(0)
                copied[name] = writer.add(archive.FILES + name, archive.chunks(file))
        except FileNotFoundError:
            continue
    return names <= copied.keys()


def _dump(writer: Writer, vectors: bool, progress: Progress) -> Manifest:
    manifest = Manifest(__version__, timezone.now().isoformat(), _applied(), {})
    done = 0

    def lines(model: tables.Model, table: Table) -> Iterator[bytes]:
        nonlocal done
        for chunk in tables.dump(model):
            rows = chunk.count(b"\n")
            table.rows, done = table.rows + rows, done + rows
            progress("Copying rows", done)
            yield chunk

    for name, model in sorted(tables.at(manifest.migrations).items()):
        counter = tables.counter(model)
        last_id = engines.current().last_id(name, counter) if counter else None
        table = manifest.tables[name] = Table(tables.columns(model), 0, last_id)
        wanted = vectors or name != VectorShard._meta.db_table
        member = archive.table_member(name)
        manifest.sha256[member] = writer.add(member, lines(model, table) if wanted else ())
    return manifest
