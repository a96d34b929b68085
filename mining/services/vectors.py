"""The vector cache: each distinct sentence is encoded once per encoder and kept in array files."""

from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from numpy.typing import NDArray

from mining.kpa.matching import Encoded
from mining.models import VectorShard
from mining.neural.bundle import Models
from mining.services.overlapping import ahead

Digests = NDArray[np.int64]
Batch = tuple[Sequence[str], Digests]


class VectorCache:
    """Only the digests are held in memory, at 16 bytes a sentence."""

    def __init__(self, models: Models) -> None:
        self.models = models
        self._shards: list[tuple[Path, int]] = []
        """Each one's file of vectors, and how many it holds."""
        stored = VectorShard.objects.filter(encoder=models.cache_key).order_by("pk")
        held = [(shard, np.load(shard.digests.path)) for shard in stored if _present(shard)]
        digests = np.concatenate([np.empty(0, np.int64), *(digests for _, digests in held)])
        places = [self._enlist(shard, len(digests)) for shard, digests in held]
        # A stable sort merges runs that are already in order in linear time.
        order = digests.argsort(kind="stable")
        self._digests: Digests = digests[order]
        self._places = np.concatenate([np.empty(0, np.int64), *places])[order]
        """Of each of the sorted digests: its shard in the high 32 bits, and its row in the low."""

    def missing(self, digests: Digests) -> NDArray[np.bool_]:
        if not len(self._digests):
            return np.ones(len(digests), bool)
        return np.asarray(self._digests[self._nearest(digests)] != digests)

    def add(self, texts: Sequence[str], digests: Digests) -> None:
        """Encode and store those that are new."""
        self.add_all([(texts, digests)])

    def add_all(self, batches: Iterable[Batch]) -> None:
        """The same for many batches. The encoder runs on while they are made and stored."""

        def encode(batch: Batch) -> tuple[Digests, NDArray[np.float16]]:
            return batch[1], self.models.encoder.encode(batch[0])

        for digests, vectors in ahead(encode, self._new(batches)):
            stem = f"vectors/{self.models.cache_key}/{uuid4().hex}"
            # The row comes last, so no shard is ever known before its files are whole.
            shard = VectorShard.objects.create(
                encoder=self.models.cache_key,
                digests=_write(f"{stem}.digests.npy", digests),
                vectors=_write(f"{stem}.npy", vectors),
            )
            before = np.searchsorted(self._digests, digests)
            self._digests = np.insert(self._digests, before, digests)
            self._places = np.insert(self._places, before, self._enlist(shard, len(digests)))

    def get(self, texts: list[str], digests: Digests) -> Encoded:
        """The texts, which have been added, with their vectors."""
        shards, rows = np.divmod(self._places[self._nearest(digests)], 1 << 32)
        vectors = np.empty((len(texts), self.models.width), np.float16)
        for number in np.unique(shards):
            here = shards == number
            vectors[here] = self._read(*self._shards[number], rows[here])
        return Encoded(texts, vectors)

    def _new(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """Each batch's distinct new texts, in order of digest."""
        unstored: Digests = np.empty(0, np.int64)
        for texts, digests in batches:
            distinct, rows = np.unique(digests, return_index=True)
            new = self.missing(distinct) & ~np.isin(distinct, unstored)
            if new.any():
                unstored = distinct[new]
                yield [texts[row] for row in rows[new]], unstored

    def _nearest(self, digests: Digests) -> NDArray[np.intp]:
        return np.searchsorted(self._digests, digests).clip(max=len(self._digests) - 1)

    def _enlist(self, shard: VectorShard, size: int) -> NDArray[np.int64]:
        self._shards.append((Path(shard.vectors.path), size))
        return np.arange(size, dtype=np.int64) + ((len(self._shards) - 1) << 32)

    def _read(self, path: Path, size: int, rows: NDArray[np.int64]) -> NDArray[np.float16]:
        # A batch needs a few rows of many shards, and parsing each header would take far longer.
        values = size * self.models.width
        with path.open("rb", 0) as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
            start = len(data) - 2 * values
            return np.frombuffer(data, np.float16, values, start).reshape(size, -1)[rows]


def _present(shard: VectorShard) -> bool:
    """Anyone may delete a cache's files to free space; their sentences are then encoded again."""
    return all(file.storage.exists(str(file)) for file in (shard.digests, shard.vectors))


def _write(name: str, array: NDArray[Any]) -> str:
    buffer = BytesIO()
    np.save(buffer, array)
    return default_storage.save(name, ContentFile(buffer.getvalue()))
