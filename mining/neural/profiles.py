"""The bundles that ship with the product. Light enough for the web process to import."""

import json
from pathlib import Path
from typing import Any

from safetensors.numpy import load, save

from mining.errors import InputError

Shipped = tuple[dict[str, Any], bytes]

FOLDER = Path(__file__).parent / "bundled"
FAST, THOROUGH = PROFILES = ("fast", "thorough")
DEFAULTS = {"cpu": FAST, "cuda": THOROUGH}


def read(profile: str, folder: Path = FOLDER) -> Shipped:
    """A shipped bundle's manifest and weights. `thorough`'s files hold what it adds to `fast`."""
    if profile not in PROFILES:
        raise InputError(f"There is no profile {profile!r}. Choose from: {', '.join(PROFILES)}.")
    manifest = json.loads((folder / f"{profile}.json").read_bytes())
    own = manifest, (folder / f"{profile}.safetensors").read_bytes()
    return own if profile == FAST else joined(read(FAST, folder), own)


def joined(fast: Shipped, added: Shipped) -> Shipped:
    return fast[0] | added[0], save(load(fast[1]) | load(added[1]))
