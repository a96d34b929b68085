"""The backup's file: a ZIP whose last member lists the others, with their checksums."""

import json
import os
import tempfile
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from mining.errors import InputError
from mining.progress import Progress
from mining.storage import sync

FORMAT = 1
MANIFEST = "kpa-backup.json"
SECRET_KEY = "secret_key"  # noqa: S105
FILES, TABLES = "files/", "tables/"

_CHUNK_BYTES = 1 << 20
_MANIFEST_BYTES = 1 << 28
# RuntimeError is zipfile's word for an encrypted member, and the last three are a bad manifest's.
_DAMAGE = (BadZipFile, EOFError, OSError, RuntimeError, zlib.error)
_DAMAGE_OR_NONSENSE = (*_DAMAGE, KeyError, TypeError, ValueError)


@dataclass
class Table:
    columns: list[str]
    rows: int
    last_id: int | None


@dataclass
class Manifest:
    version: str
    created: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    sha256: dict[str, str] = field(default_factory=dict)
    """Of each member that belongs to the backup."""
    format: int = FORMAT

    def __str__(self) -> str:
        return f"{sum(it.rows for it in self.tables.values()):,} rows and {len(self.files):,} files"

    @property
    def files(self) -> dict[str, str]:
        """The stored files' checksums, by their names in the storage."""
        members = self.sha256.items()
        return {name.removeprefix(FILES): it for name, it in members if name.startswith(FILES)}


def table_member(table: str) -> str:
    return f"{TABLES}{table}.jsonl"


def is_safe(name: str) -> bool:
    return name.isprintable() and "\\" not in name and {"", ".", ".."}.isdisjoint(name.split("/"))


def chunks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(_CHUNK_BYTES), b"")


def checksum(file: IO[bytes]) -> str:
    digest = sha256()
    for chunk in chunks(file):
        digest.update(chunk)
    return digest.hexdigest()


class Writer:
    def __init__(self, zipped: ZipFile) -> None:
        self._zipped = zipped

    def add(self, name: str, content: Iterable[bytes]) -> str:
        """Return its checksum. Stored files are nearly all floats, which do not compress."""
        member: str | ZipInfo = name
        if not name.startswith(TABLES):
            member = ZipInfo(name, time.localtime()[:6])
        digest = sha256()
        with self._zipped.open(member, "w", force_zip64=True) as file:
            for chunk in content:
                digest.update(chunk)
                file.write(chunk)
        return digest.hexdigest()

    def finish(self, manifest: Manifest) -> None:
        self._zipped.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """The file gets its name once it is whole and on the disk. Only its owner can read it."""
    if path.exists() and not _is_backup(path):
        raise InputError(f"{path} exists and is no backup, so it stays. Name another file.")
    try:
        descriptor, partial = tempfile.mkstemp(".partial", f"{path.name}.", path.parent)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    try:
        with os.fdopen(descriptor, "wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
                yield Writer(zipped)
            file.flush()
            os.fsync(descriptor)
        Path(partial).replace(path)
        sync(path.parent)
    finally:
        Path(partial).unlink(missing_ok=True)


@contextmanager
def reading(path: Path, progress: Progress) -> Iterator[tuple[ZipFile, Manifest]]:
    """A backup whose names and checksums have all been checked."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    with file:
        try:
            zipped = ZipFile(file)
            manifest = _manifest(zipped)
            _verify(zipped, manifest, progress)
        except _DAMAGE_OR_NONSENSE as error:
            raise InputError(
                f"{path} is cut short, damaged or no backup ({error}). Use another copy."
            ) from error
        yield zipped, manifest


def newer(version: object) -> InputError:
    return InputError(f"A newer kpa made this backup (version {version}). Upgrade, then restore.")


def _is_backup(path: Path) -> bool:
    with suppress(*_DAMAGE):
        if path.is_file():
            with ZipFile(path) as zipped:
                return MANIFEST in zipped.namelist()
    return False


def _manifest(zipped: ZipFile) -> Manifest:
    with zipped.open(MANIFEST) as file:
        stated: dict[str, Any] = json.loads(file.read(_MANIFEST_BYTES))
    if stated["format"] > FORMAT:
        raise newer(stated["version"])
    stated["migrations"] = [(str(app), str(name)) for app, name in stated["migrations"]]
    stated["tables"] = {name: Table(**it) for name, it in dict(stated["tables"]).items()}
    stated["sha256"] = dict(stated["sha256"])
    return Manifest(**stated)


def _verify(zipped: ZipFile, manifest: Manifest, progress: Progress) -> None:
    for name in zipped.namelist():
        if not is_safe(name):
            raise ValueError(f"the name {name!r} leads out of the folder")
    if missing := {SECRET_KEY, *map(table_member, manifest.tables)} - manifest.sha256.keys():
        raise ValueError(f"it lacks {min(missing)}")
    for done, (name, expected) in enumerate(manifest.sha256.items()):
        progress("Checking the backup", done, len(manifest.sha256))
        with zipped.open(name) as file:
            if checksum(file) != expected:
                raise ValueError(f"{name} has the wrong checksum")
