"""What `kpa doctor` says of the GPU and the models. It downloads nothing."""

import os
import shutil
import subprocess

import numpy as np
from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache
from safetensors.numpy import load

from mining.errors import InputError
from mining.neural import heads, profiles
from mining.neural.bundle import Models
from mining.neural.cross_encoder import CrossEncoder
from mining.neural.device import device
from mining.neural.encoder import Checkpoint

FILES = ("config.json", "tokenizer.json", "model.safetensors")
_TEXTS = ["The staff were friendly."]


def gpu() -> str:
    if device() == "cuda":
        import torch

        # A card that this torch was not built for is listed, and fails only when it is used.
        torch.ones(2, device="cuda").sum().item()
        card = torch.cuda.get_device_properties(0)
        return f"{card.name}, {card.total_memory / 2**30:.0f} GiB"
    if "CUDA_VISIBLE_DEVICES" not in os.environ and (lister := shutil.which("nvidia-smi")):
        listed = subprocess.run([lister, "-L"], capture_output=True, timeout=30, check=False)
        if listed.stdout.startswith(b"GPU"):
            raise InputError(
                "torch cannot use this machine's GPU. Install its CUDA build and a driver for "
                "that, or set CUDA_VISIBLE_DEVICES to nothing to keep to the CPU."
            )
    return "none, so the models run on the CPU"


def models(profile: str) -> str:
    """Of the checkpoint that this profile adds."""
    manifest, weights = profiles.read(profile)
    checkpoint = Checkpoint(**manifest.get("rescorer", manifest)["checkpoint"])
    if absent := [name for name in FILES if not _cached(checkpoint, name)]:
        try:
            get_hf_file_metadata(
                hf_hub_url(checkpoint.name, absent[-1], revision=checkpoint.revision)
            )
        except Exception as error:
            if profile != profiles.DEFAULTS[device()] and profile != profiles.FAST:
                return f"optional; {checkpoint.name} is neither cached nor downloadable"
            raise InputError(
                f"{checkpoint.name} is neither cached nor downloadable. Connect to huggingface.co "
                "once, or copy a Hugging Face cache here and set HF_HOME."
            ) from error
        return f"{checkpoint.name} will be downloaded when it is first used"
    if "rescorer" in manifest:
        own = heads.section(load(weights), "rescorer")
        rescorer = CrossEncoder(
            checkpoint, {k: it.astype(np.float32) for k, it in own.items()}, None
        )
        scores = rescorer.logits(_TEXTS, _TEXTS)
    else:
        loaded = Models(manifest, weights)
        scores = loaded.sentiment(loaded.encode(_TEXTS))
    if not np.isfinite(scores).all():
        raise ValueError(f"{checkpoint.name} gives no numbers")
    return f"{checkpoint.name} is cached, and runs"


def _cached(checkpoint: Checkpoint, name: str) -> bool:
    found = try_to_load_from_cache(checkpoint.name, name, revision=checkpoint.revision)
    return isinstance(found, str)
