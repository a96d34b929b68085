"""The stored files, in a folder or in S3: all that machines share but the database and the broker.

A file is whole and durable before it has a name, and has its name before a row holds that name.
It is then never changed, so a machine may keep a copy. Only ledgers are replaced: read those with
`opened`, which keeps no copy. A prefix is a folder's name, with no slash at its end.

| Prefix | Holds | Named by |
|---|---|---|
| `uploads` | Files that wait to be imported | `Upload.file` |
| `bundles` | Weights | `Bundle.weights` |
| `checkpoints/HASH` | A fine-tuned model | `ModelVersion.checkpoint`, and bundles' manifests |
| `vectors/ENCODER` | Sentence vectors, which can be made again | `VectorShard` |
| `opinions/DOMAIN/ID` | An analysis's arrays and ledger | `Analysis.opinions` |
| `shards/ID` | Batches on their way to and from helpers | `Call`, while a job runs |
| `sample` | An empty mark for each sample that has been loaded | |
| `tuning/DOMAIN` | Unfinished fine-tuning; see `working` | |
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, cast

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from mining.storage import Store, Stored

_store = cast("Store", default_storage)


def write(name: str, content: bytes | IO[bytes]) -> str:
    """Store it under exactly this name, in place of any file that has the name."""
    return _store.save(name, ContentFile(content) if isinstance(content, bytes) else File(content))


@contextmanager
def staged(prefix: str) -> Iterator[Path]:
    """An empty local folder. If the block succeeds, its files are stored under the prefix."""
    with TemporaryDirectory(prefix=_staging(prefix), dir=_store.unfinished()) as folder:
        yield Path(folder)
        for path in sorted(Path(folder).iterdir()):
            _store.put(f"{prefix}/{path.name}", path)


def discard_staged(prefix: str) -> None:
    """Delete what killed processes were staging here under this prefix."""
    for folder in _store.unfinished().glob(f"{_staging(prefix)}*"):
        shutil.rmtree(folder, ignore_errors=True)


def _staging(prefix: str) -> str:
    return f"{prefix.replace('/', '.')}."


def copy(source: str, target: str) -> None:
    _store.copy(source, target)


def exists(name: str) -> bool:
    return _store.exists(name)


def listing(prefix: str = "") -> Iterator[Stored]:
    """Each file under the prefix, at any depth and in no order, with its size and time."""
    return _store.listing(prefix)


def names(prefix: str = "") -> list[str]:
    return sorted(it.name for it in listing(prefix))


def delete(name: str) -> None:
    """It is no error if there is no such file."""
    _store.delete(name)


def delete_under(prefix: str) -> None:
    """Delete all files under the prefix, and this machine's copies and working files."""
    if not prefix.strip("/"):
        raise ValueError("An empty prefix would delete every file.")
    _store.delete_under(prefix)


def opened(name: str) -> IO[bytes]:
    """The file as it is now. Raises FileNotFoundError."""
    return cast("IO[bytes]", _store.open(name))


def local(name: str) -> Path:
    """A path to read the file at: its own, or that of a copy. Raises FileNotFoundError."""
    return _store.local(name)


def local_folder(prefix: str) -> Path:
    """The same for all files under a prefix, for libraries that read folders."""
    return _store.local_folder(prefix)


def working(prefix: str) -> Path:
    """A folder for a library to write in. With S3 it is this machine's own."""
    return _store.working(prefix)


def tidy() -> None:
    """Delete what killed writers left here, and this machine's copies of deleted files."""
    _store.tidy()
