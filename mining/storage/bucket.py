"""Files in S3, and this machine's copies of those that must be read from a disk."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from django.utils._os import safe_join
from storages.backends.s3 import S3Storage

from mining.errors import StorageError
from mining.storage import Store, Stored, discard_abandoned, sync, walk


@contextmanager
def _explained(name: str = "") -> Iterator[None]:
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        if isinstance(error, ClientError) and error.response["Error"]["Code"] in _MISSING:
            raise FileNotFoundError(name) from error
        raise StorageError(f"Cannot use the storage in KPA_STORAGE_URL: {error}") from error


_MISSING = ("404", "NoSuchKey")


class Bucket(S3Storage, Store):
    def __init__(self, cache: Path, **options: Any) -> None:
        # By default an opened file is held in memory, whatever its size.
        super().__init__(max_memory_size=1 << 24, **options)
        self._copies, self._unfinished = cache / "copies", cache / "unfinished"
        self._work = cache / "work"

    def _save(self, name: str, content: "File[Any]") -> str:
        with _explained(name):
            return str(super()._save(name, content))

    def _open(self, name: str, mode: str = "rb") -> Any:
        with _explained(name):
            opened = super()._open(name, mode)
            # Fetched now, so that a failure is explained.
            return opened.open()

    def exists(self, name: str) -> bool:
        with _explained(name):
            return bool(super().exists(name))

    def size(self, name: str) -> int:
        with _explained(name):
            return int(super().size(name))

    def delete(self, name: str) -> None:
        with _explained(name):
            super().delete(name)
        self._copy_of(name).unlink(missing_ok=True)

    def listing(self, prefix: str) -> Iterator[Stored]:
        with _explained():
            for it in self.bucket.objects.filter(Prefix=self._under(prefix)):
                # Some tools mark a folder with an empty object.
                if not it.key.endswith("/"):
                    yield Stored(it.key.removeprefix(self._under("")), it.size, it.last_modified)

    def delete_under(self, prefix: str) -> None:
        with _explained():
            answers = self.bucket.objects.filter(Prefix=self._under(prefix)).delete()
        for folder in (self._copy_of(prefix), self.working(prefix)):
            shutil.rmtree(folder, ignore_errors=True)
        if refused := [it for answer in answers for it in answer.get("Errors", ())]:
            raise StorageError(f"The storage in KPA_STORAGE_URL refused a deletion: {refused[0]}")

    def copy(self, source: str, target: str) -> None:
        original = {"Bucket": self.bucket_name, "Key": self._normalize_name(source)}
        with _explained(source):
            self.bucket.copy(original, self._normalize_name(target))

    def local(self, name: str) -> Path:
        path = self._copy_of(name)
        if not path.exists():
            # Fetched under another name, so that no process finds half a copy.
            unfinished = self.unfinished() / uuid4().hex
            try:
                with _explained(name), unfinished.open("wb") as file:
                    self.bucket.download_fileobj(self._normalize_name(name), file)
                self._keep(name, unfinished)
            finally:
                unfinished.unlink(missing_ok=True)
        return path

    def local_folder(self, prefix: str) -> Path:
        if not [self.local(it.name) for it in self.listing(prefix)]:
            raise FileNotFoundError(prefix)
        return self._copy_of(prefix)

    def working(self, prefix: str) -> Path:
        return Path(safe_join(self._work, prefix))

    def unfinished(self) -> Path:
        self._unfinished.mkdir(parents=True, exist_ok=True)
        return self._unfinished

    def put(self, name: str, path: Path) -> None:
        with path.open("rb") as file:
            self.save(name, File(file))
        self._keep(name, path)

    def tidy(self) -> None:
        discard_abandoned(self._unfinished)
        # Copies are listed first: one that is made meanwhile has an original that is new too.
        copies = {it.name for it in walk(self._copies)}
        for kind in {name.partition("/")[0] for name in copies}:
            copies -= {it.name for it in self.listing(kind)}
        for name in copies:
            self._copy_of(name).unlink(missing_ok=True)

    def _keep(self, name: str, path: Path) -> None:
        sync(path)
        self._copy_of(name).parent.mkdir(parents=True, exist_ok=True)
        path.replace(self._copy_of(name))

    def _copy_of(self, name: str) -> Path:
        return Path(safe_join(self._copies, name))

    def _under(self, prefix: str) -> str:
        return "".join(f"{part}/" for part in (self.location, prefix.strip("/")) if part)
