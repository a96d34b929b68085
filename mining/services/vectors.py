"""The vector cache: each distinct sentence is encoded once per encoder and kept in array files."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any
from uuid import uuid4

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models.fields.files import FieldFile
from numpy.typing import NDArray

from mining.kpa.matching import Encoded
from mining.models import VectorShard
from mining.neural.bundle import Models

Digests = NDArray[np.int64]


class VectorCache:
    """Only the digests are held in memory, at 16 bytes a sentence."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self._shards: list[VectorShard] = []
        self._digests: Digests = np.empty(0, np.int64)
        self._places = np.empty((0, 2), np.int32)
        """The shard and row of each of the sorted digests."""
        stored = VectorShard.objects.filter(encoder=models.cache_key).order_by("pk")
        self._index([(shard, _read(shard.digests)) for shard in stored if _present(shard)])

    def missing(self, digests: Digests) -> NDArray[np.bool_]:
        if not len(self._digests):
            return np.ones(len(digests), bool)
        return np.asarray(self._digests[self._nearest(digests)] != digests)

    def add(self, texts: Sequence[str], digests: Digests) -> None:
        """Encode and store those that are new."""
        distinct, rows = np.unique(digests, return_index=True)
        new = self.missing(distinct)
        if new.any():
            vectors = self._models.encoder.encode([texts[row] for row in rows[new]])
            stem = f"vectors/{self._models.cache_key}/{uuid4().hex}"
            # The row comes last, so no shard is ever known before its files are whole.
            shard = VectorShard.objects.create(
                encoder=self._models.cache_key,
                digests=_write(f"{stem}.digests.npy", distinct[new]),
                vectors=_write(f"{stem}.npy", vectors),
            )
            self._index([(shard, distinct[new])])

    def get(self, texts: list[str], digests: Digests) -> Encoded:
        """The texts, which have been added, with their vectors."""
        shards, rows = self._places[self._nearest(digests)].T
        vectors = np.empty((len(texts), self._models.width), np.float16)
        for number in np.unique(shards):
            here = shards == number
            vectors[here] = _read(self._shards[number].vectors)[rows[here]]
        return Encoded(texts, vectors)

    def _nearest(self, digests: Digests) -> NDArray[np.intp]:
        return np.searchsorted(self._digests, digests).clip(max=len(self._digests) - 1)

    def _index(self, shards: list[tuple[VectorShard, Digests]]) -> None:
        digests, places = [self._digests], [self._places]
        for shard, held in shards:
            rows = np.arange(len(held), dtype=np.int32)
            digests.append(held)
            places.append(np.column_stack([np.full_like(rows, len(self._shards)), rows]))
            self._shards.append(shard)
        joined = np.concatenate(digests)
        # A stable sort merges runs that are already in order in linear time.
        order = joined.argsort(kind="stable")
        self._digests, self._places = joined[order], np.concatenate(places)[order]


def _present(shard: VectorShard) -> bool:
    """Anyone may delete a cache's files to free space; their sentences are then encoded again."""
    return all(file.storage.exists(str(file)) for file in (shard.digests, shard.vectors))


def _write(name: str, array: NDArray[Any]) -> str:
    buffer = BytesIO()
    np.save(buffer, array)
    return default_storage.save(name, ContentFile(buffer.getvalue()))


def _read(file: FieldFile) -> NDArray[Any]:
    # Mapped, because a batch of reviews needs only a few rows of most shards.
    return np.asarray(np.load(file.path, mmap_mode="r"))
