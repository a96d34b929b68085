"""Scores that were expensive to get, kept on disk by a hash of what was scored."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from hashlib import blake2b
from pathlib import Path

import numpy as np

from mining.kpa.matching import Scores

# What a killed job can lose, and less than SQLite's limit on parameters.
_ROWS = 2048


def remembered(path: Path, keys: Sequence[str], score: Callable[[list[int]], Scores]) -> Scores:
    """A row of scores for each of one or more keys. `score` gets the places of the new ones."""
    digests = [blake2b(key.encode(), digest_size=12).digest() for key in keys]
    distinct = list({digest: place for place, digest in enumerate(digests)}.items())
    known: dict[bytes, bytes] = {}
    with closing(sqlite3.connect(path, timeout=60)) as store:
        store.execute("CREATE TABLE IF NOT EXISTS scores (key PRIMARY KEY, row) WITHOUT ROWID")
        for start in range(0, len(distinct), _ROWS):
            part = dict(distinct[start : start + _ROWS])
            query = f"SELECT key, row FROM scores WHERE key IN ({','.join('?' * len(part))})"  # noqa: S608
            known.update(store.execute(query, list(part)))
            if new := {digest: place for digest, place in part.items() if digest not in known}:
                rows = [row.tobytes() for row in score(list(new.values())).astype("<f4")]
                known.update(zip(new, rows, strict=True))
                with store:
                    insert = "INSERT OR IGNORE INTO scores VALUES (?, ?)"
                    store.executemany(insert, zip(new, rows, strict=True))
    joined = bytearray().join(known[digest] for digest in digests)
    return np.frombuffer(joined, "<f4").reshape(len(keys), -1)
