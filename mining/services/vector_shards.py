"""Writing the vector cache's files. No model is loaded, so a page that deletes may call this."""

from io import BytesIO
from typing import Any
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from mining.models import VectorShard
from mining.services import files


def prefix(encoder: str) -> str:
    return f"vectors/{encoder}"


def write(encoder: str, digests: NDArray[np.int64], vectors: NDArray[np.float16]) -> VectorShard:
    """Its row is not saved yet, so no shard is ever known before its files are whole."""
    stem = f"{prefix(encoder)}/{uuid4().hex}"
    return VectorShard(
        encoder=encoder,
        digests=_write(f"{stem}.digests.npy", digests),
        vectors=_write(f"{stem}.npy", vectors),
    )


def _write(name: str, array: NDArray[Any]) -> str:
    buffer = BytesIO()
    np.save(buffer, array)
    return files.write(name, buffer.getvalue())
