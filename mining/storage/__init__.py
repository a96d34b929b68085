"""Django storages in which a name never stands for half a file: a folder, and an S3 bucket.

Use them through `mining.services.files`.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from django.core.files.storage import Storage

# What a writer has left untouched for so long, it will not finish.
ABANDONED_AFTER = timedelta(days=1)


class Stored(NamedTuple):
    name: str
    size: int
    modified: datetime


class Store(Storage, ABC):
    """What kpa needs beyond Django's own methods. `mining.services.files` describes each."""

    @abstractmethod
    def listing(self, prefix: str) -> Iterator[Stored]: ...

    @abstractmethod
    def delete_under(self, prefix: str) -> None: ...

    @abstractmethod
    def copy(self, source: str, target: str) -> None: ...

    @abstractmethod
    def local(self, name: str) -> Path: ...

    @abstractmethod
    def local_folder(self, prefix: str) -> Path: ...

    @abstractmethod
    def working(self, prefix: str) -> Path: ...

    @abstractmethod
    def unfinished(self) -> Path:
        """The local folder in which files are made."""

    @abstractmethod
    def put(self, name: str, path: Path) -> None: ...

    @abstractmethod
    def tidy(self) -> None: ...


def walk(root: Path, prefix: str = "") -> Iterator[Stored]:
    """The files under a prefix of a folder, which others may be changing."""
    for folder, _, names in os.walk(root / prefix):
        for path in (Path(folder, name) for name in names):
            with suppress(FileNotFoundError):
                status = path.stat()
                modified = datetime.fromtimestamp(status.st_mtime, UTC)
                yield Stored(path.relative_to(root).as_posix(), status.st_size, modified)


def discard_abandoned(folder: Path) -> None:
    for file in list(walk(folder)):
        if file.modified < datetime.now(UTC) - ABANDONED_AFTER:
            (folder / file.name).unlink(missing_ok=True)


def sync(path: Path) -> None:
    """Put a file, or a folder's list of names, on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
