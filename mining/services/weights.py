"""Reading a stored bundle's arrays. No model is loaded, so pages may call this."""

from hashlib import sha256
from typing import Any

import safetensors.numpy
from django.core.cache import cache
from numpy.typing import NDArray

from mining.models import Bundle
from mining.services import files


def arrays(bundle: Bundle) -> dict[str, NDArray[Any]]:
    return safetensors.numpy.load(files.local(str(bundle.weights)).read_bytes())


def digest(bundle: Bundle, part: str) -> str:
    """Of one part's weights."""

    def compute() -> str:
        own = (it for name, it in sorted(arrays(bundle).items()) if name.startswith(f"{part}."))
        return sha256(b"".join(array.tobytes() for array in own)).hexdigest()

    return str(cache.get_or_set(f"weights-{bundle.digest}-{part}", compute, None))


def same_scores(first: Bundle, second: Bundle, part: str) -> bool:
    """Whether this part of the two differs by its threshold at most."""
    if first == second:
        return True
    if part == "match" and first.manifest.get("rescorer") != second.manifest.get("rescorer"):
        return False
    one, other = (it.manifest["heads"][part] | {"threshold": None} for it in (first, second))
    return one == other and digest(first, part) == digest(second, part)
