"""The bundles that ship with the product. Light enough for the web process to import."""

import json
from pathlib import Path
from typing import Any

from mining.errors import InputError

FOLDER = Path(__file__).parent / "bundled"
PROFILES = ("fast",)
DEFAULT_PROFILE = "fast"


def read(profile: str, folder: Path = FOLDER) -> tuple[dict[str, Any], bytes]:
    """A shipped bundle's manifest and weights."""
    if profile not in PROFILES:
        raise InputError(f"There is no profile {profile!r}. Choose from: {', '.join(PROFILES)}.")
    manifest = json.loads((folder / f"{profile}.json").read_bytes())
    return manifest, (folder / f"{profile}.safetensors").read_bytes()
