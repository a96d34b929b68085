"""Fine-tuned checkpoints in storage, and the working folders of runs that may be resumed."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import file_digest, sha256
from pathlib import Path

from django.conf import settings

from mining.errors import InputError
from mining.models import Domain, ModelVersion
from mining.services import files


def path(name: str) -> Path:
    """A stored checkpoint on this machine. The model libraries read folders, not file objects."""
    try:
        return files.local_folder(name)
    except FileNotFoundError:
        raise InputError(
            f"The fine-tuned model {Path(name).name} is missing from the stored files. "
            "Restore it from a backup, or roll back to an earlier version of the models."
        ) from None


@contextmanager
def workspace(domain: Domain, part: str) -> Iterator[Path]:
    """The `work` folder for `fine_tune`. It outlives a cancelled or killed job, which can go on."""
    folder = files.working(f"tuning/{domain.pk}/{part}")
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def store(folder: Path) -> str:
    """Keep a copy of what `fine_tune` returned, and return its name for a manifest."""
    digest = sha256()
    for file in sorted(folder.iterdir()):
        with file.open("rb") as content:
            digest.update(file.name.encode() + file_digest(content, "sha256").digest())
    name = f"checkpoints/{digest.hexdigest()[:24]}"
    # The original stays until the job has recorded its version.
    for file in folder.iterdir():
        if not files.exists(f"{name}/{file.name}"):
            with file.open("rb") as content:
                files.write(f"{name}/{file.name}", content)
    return name


def discard(domain: Domain) -> None:
    """Delete what was fine-tuned for this domain alone: it is large, and knows the reviews."""
    own = set(domain.model_versions.exclude(checkpoint="").values_list("checkpoint", flat=True))
    shared = ModelVersion.objects.exclude(domain=domain).values_list("checkpoint", flat=True)
    for name in (f"tuning/{domain.pk}", *own - set(shared)):
        files.delete_under(name)
        (settings.SCORES_DIR / f"{Path(name).name}.sqlite3").unlink(missing_ok=True)


def tidy() -> None:
    """Delete this machine's working folders of domains that were deleted on another."""
    if folders := list(files.working("tuning").glob("*")):
        known = {str(pk) for pk in Domain.objects.values_list("pk", flat=True)}
        for folder in (it for it in folders if it.name not in known):
            shutil.rmtree(folder, ignore_errors=True)
