"""What a checkpoint's own files could make transformers do, though it is told to trust nothing."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_PICKLES = "pickles are never loaded"
# `transformers_weights` may name a pickle, `configuration_files` a config that is not read here,
# and some quantisers fetch their code from the hub.
_REFUSED = ("transformers_weights", "configuration_files", "quantization_config")
# Any other value of `attn_implementation` and its like may be fetched from the hub too.
_BUILT_IN = (None, "eager", "sdpa")


def objection(folder: Path) -> str:
    """Why this folder must not be opened, or nothing."""
    if not (folder / "config.json").is_file():
        return "it has no config.json"
    if not any(folder.glob("model*.safetensors")):
        return f"it has no model.safetensors, and {_PICKLES}"
    if (folder / "adapter_config.json").exists():
        return "it has an adapter, which would load another model. Merge the adapter first"
    try:
        return next(_objections(folder), "")
    except (ValueError, RecursionError):
        return "its config.json or its index is not valid JSON"


def _objections(folder: Path) -> Iterator[str]:
    for key, value in _entries(json.loads((folder / "config.json").read_bytes())):
        if key in _REFUSED or (key.endswith("_implementation") and value not in _BUILT_IN):
            yield f"its config.json sets {key[:50]}, which could load a pickle or fetch code"
    for index in folder.glob("*.safetensors.index.json"):
        for key, shards in _entries(json.loads(index.read_bytes())):
            if key == "weight_map" and not _all_safetensors(shards):
                yield f"its index lists files that are not safetensors, and {_PICKLES}"


def _all_safetensors(shards: Any) -> bool:
    return isinstance(shards, dict) and all(
        str(name).endswith(".safetensors") for name in shards.values()
    )


def _entries(value: Any) -> Iterator[tuple[str, Any]]:
    """At any depth, since a config can hold those of its parts."""
    if isinstance(value, dict):
        yield from value.items()
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from _entries(inner)
