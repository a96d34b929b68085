"""Files in a folder, which several machines may have mounted."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.core.files import File
from django.core.files.move import file_move_safe
from django.core.files.storage import FileSystemStorage

from mining.storage import Store, Stored, discard_abandoned, sync, walk

UNFINISHED = "unfinished"


class Folder(FileSystemStorage, Store):
    def __init__(self) -> None:
        super().__init__(allow_overwrite=True)

    def _save(self, name: str, content: "File[Any]") -> str:
        with self._becoming(name) as path:
            if hasattr(content, "temporary_file_path"):
                file_move_safe(content.temporary_file_path(), str(path))
            else:
                with path.open("wb") as file:
                    file.writelines(content.chunks(1 << 20))
        return name

    def listing(self, prefix: str) -> Iterator[Stored]:
        found = walk(Path(self.location), prefix)
        return (it for it in found if not it.name.startswith(f"{UNFINISHED}/"))

    def delete_under(self, prefix: str) -> None:
        # A helper may still be writing there. What it leaves goes with the next deletion.
        shutil.rmtree(self.path(prefix), ignore_errors=True)

    def copy(self, source: str, target: str) -> None:
        with self._becoming(target) as path:
            try:
                path.hardlink_to(self.path(source))
            except OSError:
                # Some shared folders have no links.
                shutil.copyfile(self.path(source), path)

    def local(self, name: str) -> Path:
        return Path(self.path(name)).resolve(strict=True)

    def local_folder(self, prefix: str) -> Path:
        return self.local(prefix)

    def working(self, prefix: str) -> Path:
        return Path(self.path(prefix))

    def unfinished(self) -> Path:
        self._make(folder := Path(self.path(UNFINISHED)))
        return folder

    def put(self, name: str, path: Path) -> None:
        target = Path(self.path(name))
        path.chmod(self.file_permissions_mode or 0o600)
        sync(path)
        self._make(target.parent)
        path.replace(target)
        sync(target.parent)

    def tidy(self) -> None:
        discard_abandoned(Path(self.path(UNFINISHED)))

    @contextmanager
    def _becoming(self, name: str) -> Iterator[Path]:
        """Where to make a file. It takes its name once it is whole and on the disk."""
        path = self.unfinished() / uuid4().hex
        try:
            yield path
            self.put(name, path)
        finally:
            path.unlink(missing_ok=True)

    def _make(self, folder: Path) -> None:
        if not folder.exists():
            self._make(folder.parent)
            with suppress(FileExistsError):
                folder.mkdir(self.directory_permissions_mode or 0o700)
            sync(folder.parent)
