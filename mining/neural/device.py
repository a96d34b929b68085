"""Where models run."""

from functools import cache
from importlib.metadata import version


@cache
def device() -> str:
    """Either "cuda" or "cpu". An empty CUDA_VISIBLE_DEVICES keeps a GPU machine on its CPU."""
    # Loading torch takes seconds, which a build without CUDA need not spend to say no.
    if version("torch").endswith("+cpu"):
        return "cpu"
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"
