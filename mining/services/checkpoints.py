"""Fine-tuned checkpoints in storage, and the working folders of runs that may be resumed."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import file_digest, sha256
from pathlib import Path

from django.core.files.storage import default_storage

from mining.models import Domain, ModelVersion


def path(name: str = "") -> Path:
    """Where a stored name is. The model libraries read folders, not file objects."""
    return Path(default_storage.path(name))


@contextmanager
def workspace(domain: Domain, part: str) -> Iterator[Path]:
    """The `work` folder for `fine_tune`. It outlives a cancelled or killed job, which can go on."""
    folder = path(f"tuning/{domain.pk}/{part}")
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def store(folder: Path) -> str:
    """Keep a copy of what `fine_tune` returned, and return its name for a manifest."""
    digest = sha256()
    for file in sorted(folder.iterdir()):
        with file.open("rb") as content:
            digest.update(file.name.encode() + file_digest(content, "sha256").digest())
    name = f"checkpoints/{digest.hexdigest()[:24]}"
    if not path(name).exists():
        # Whole before it has its name. The original stays until the job has recorded its version.
        copy = folder.with_suffix(".copy")
        shutil.copytree(folder, copy, dirs_exist_ok=True)
        path(name).parent.mkdir(exist_ok=True)
        copy.rename(path(name))
    return name


def discard(domain: Domain) -> None:
    """Delete what was fine-tuned for this domain alone: it is large, and knows the reviews."""
    own = set(domain.model_versions.exclude(checkpoint="").values_list("checkpoint", flat=True))
    shared = ModelVersion.objects.exclude(domain=domain).values_list("checkpoint", flat=True)
    for name in (f"tuning/{domain.pk}", *own - set(shared)):
        shutil.rmtree(path(name), ignore_errors=True)
