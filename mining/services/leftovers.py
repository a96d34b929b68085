"""Removing from the stores that all domains share whatever none of them needs."""

from contextlib import suppress
from datetime import timedelta
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.core.cache import caches
from django.db import IntegrityError, transaction
from django.db.models import ProtectedError, Q
from django.utils import timezone
from numpy.typing import NDArray
from redis import RedisError

from mining.models import Bundle, Domain, Job, ModelVersion, Sentence, VectorShard
from mining.services import checkpoints, files, vector_shards
from mining.services.bulk import BATCH_ROWS
from mining.storage import walk


def busy() -> bool:
    """A running job holds bundles that no row names yet, and the names of vector files."""
    return Job.objects.filter(status=Job.Status.RUNNING).exists()


def discard_bundles(age: timedelta) -> int:
    """Derived ones that no row names. They hold what was learnt from some domain's reviews."""
    gone = 0
    for bundle in Bundle.objects.exclude(base=None).filter(created__lt=timezone.now() - age):
        with suppress(ProtectedError, IntegrityError):
            bundle.delete()
            files.delete(str(bundle.weights))
            gone += 1
    return gone


def discard_scores(age: timedelta) -> int:
    """This machine's. Their keys are hashes that name no domain, so a file goes whole or stays."""
    if Domain.objects.filter(bundle__manifest__has_key="rescorer").exists():
        return 0
    tuned = {Path(it).name for it in ModelVersion.objects.values_list("checkpoint", flat=True)}
    unused = [
        file.name
        for file in walk(settings.SCORES_DIR)
        if file.name.partition(".")[0] not in tuned and file.modified <= timezone.now() - age
    ]
    for name in unused:
        (settings.SCORES_DIR / name).unlink(missing_ok=True)
    return len(unused)


def discard_previews() -> None:
    """They quote reviews, and their keys do not say whose. Unreached, they expire by themselves."""
    with suppress(RedisError):
        caches["answers"].clear()


def tidy_this_machine() -> None:
    files.tidy()
    checkpoints.tidy()


def discard_vectors(shards: Q) -> int:
    return sum(_replace(shard, None) for shard in VectorShard.objects.filter(shards))


def discard_vectors_of_lost_sentences() -> bool:
    """Keep only those of sentences that some review still has. False if a job got in the way."""
    digests = Sentence.objects.values_list("digest", flat=True).iterator(BATCH_ROWS)
    alive = np.fromiter(digests, np.int64)
    alive.sort()
    for shard in VectorShard.objects.all():
        rest = None
        with suppress(FileNotFoundError):
            held = _read(str(shard.digests))
            stays = np.searchsorted(alive, held, "left") < np.searchsorted(alive, held, "right")
            if stays.all():
                continue
            if stays.any():
                vectors = _read(str(shard.vectors))[stays]
                rest = vector_shards.write(shard.encoder, held[stays], vectors)
        if not _replace(shard, rest):
            return False
    return True


def _replace(shard: VectorShard, rest: VectorShard | None) -> bool:
    with transaction.atomic():
        if free := not busy():
            VectorShard.objects.filter(pk=shard.pk).delete()
            if rest:
                rest.save()
    if unwanted := shard if free else rest:
        files.delete(str(unwanted.digests))
        files.delete(str(unwanted.vectors))
    return free


def _read(name: str) -> NDArray[Any]:
    with files.opened(name) as file:
        return np.asarray(np.load(BytesIO(file.read())))
