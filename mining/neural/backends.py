"""The names under which computed vectors are kept. Importing this loads no model library."""

from hashlib import sha256

# Change the CPU's name with any change in how `graph` rounds.
BACKENDS = {"cpu": "onnxruntime-int8-per-token", "cuda": "torch-cuda-float16"}


def cache_key(encoder: str, backend: str) -> str:
    return sha256(f"{encoder} {backend} float16".encode()).hexdigest()[:32]
