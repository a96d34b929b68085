"""The vector cache: each distinct sentence is encoded once per encoder and kept in array files."""

from collections.abc import Iterable, Iterator, Sequence
from mmap import ACCESS_READ, mmap
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mining.kpa.lookup import ABSENT, Lookup
from mining.kpa.matching import Encoded
from mining.models import VectorShard
from mining.neural.bundle import Models
from mining.services import files, vector_shards
from mining.services.shards import line
from mining.services.shards.payloads import Payload, Work

Digests = NDArray[np.int64]
Batch = tuple[Sequence[str], Digests]


def encoding(models: Models) -> Work:
    return lambda batch: {"vectors": models.encoder.encode(batch["texts"])}


class VectorCache:
    """Only the digests are held in memory, at 16 bytes a sentence."""

    def __init__(self, models: Models) -> None:
        self.models = models
        self._shards: list[tuple[str, int]] = []
        """Each one's file of vectors, and how many it holds."""
        self._paths: dict[str, Path] = {}
        self._places = Lookup()
        """By digest: its shard in the high 32 bits, and its row in the low."""
        stored = VectorShard.objects.filter(encoder=models.cache_key).order_by("pk")
        rows = list(stored.values_list("digests", "vectors"))
        # Anyone may delete a cache's files to free space; their sentences are then encoded again.
        present = set(files.names(vector_shards.prefix(models.cache_key)))
        for digests, vectors in rows:
            if digests in present and vectors in present:
                self._enlist(vectors, np.load(files.local(digests)))

    def missing(self, digests: Digests) -> NDArray[np.bool_]:
        return np.asarray(self._places.get(digests) == ABSENT)

    def add(self, texts: Sequence[str], digests: Digests) -> None:
        """Encode and store those that are new."""
        self.add_all([(texts, digests)])

    def add_all(self, batches: Iterable[Batch]) -> None:
        """The same for many batches. The encoders run on while they are made and stored."""
        unstored: set[int] = set()
        for digests, result in line.through(
            "encode", self.models, {}, self._new(batches, unstored)
        ):
            shard = vector_shards.write(self.models.cache_key, digests, result["vectors"])
            shard.save()
            self._enlist(str(shard.vectors), digests)
            unstored.difference_update(digests.tolist())

    def get(self, texts: list[str], digests: Digests) -> Encoded:
        """The texts, which have been added, with their vectors."""
        shards, rows = np.divmod(self._places.get(digests), 1 << 32)
        vectors = np.empty((len(texts), self.models.width), np.float16)
        for number in np.unique(shards):
            here = shards == number
            vectors[here] = self._read(*self._shards[number], rows[here])
        return Encoded(texts, vectors)

    def _new(
        self, batches: Iterable[Batch], unstored: set[int]
    ) -> Iterator[tuple[Digests, Payload]]:
        """Each batch's distinct new texts, in order of digest."""
        for texts, digests in batches:
            distinct, rows = np.unique(digests, return_index=True)
            under_way = np.array([it in unstored for it in distinct.tolist()], bool)
            new = self.missing(distinct) & ~under_way
            if new.any():
                unstored.update(distinct[new].tolist())
                yield distinct[new], {"texts": [texts[row] for row in rows[new]]}

    def _enlist(self, name: str, digests: Digests) -> None:
        self._places.add(digests, np.arange(len(digests)) + (len(self._shards) << 32))
        self._shards.append((name, len(digests)))

    def _read(self, name: str, size: int, rows: NDArray[np.int64]) -> NDArray[np.float16]:
        if name not in self._paths:
            self._paths[name] = files.local(name)
        # A batch needs a few rows of many shards, and parsing each header would take far longer.
        values = size * self.models.width
        with (
            self._paths[name].open("rb", 0) as file,
            mmap(file.fileno(), 0, access=ACCESS_READ) as data,
        ):
            start = len(data) - 2 * values
            return np.frombuffer(data, np.float16, values, start).reshape(size, -1)[rows]
