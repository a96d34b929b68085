"""Texts to vectors: a hub checkpoint with our adapter, on the CPU or a GPU."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from mining.errors import InputError
from mining.neural import graph
from mining.neural.backends import BACKENDS
from mining.neural.device import device


@dataclass(frozen=True)
class Checkpoint:
    name: str
    revision: str
    max_tokens: int

    def file(self, name: str) -> Path:
        try:
            return Path(hf_hub_download(self.name, name, revision=self.revision))
        except OSError as error:
            raise InputError(
                f"The model {self.name} is not on this machine and could not be downloaded from "
                "huggingface.co. Connect once, or copy a Hugging Face cache here and set HF_HOME."
            ) from error

    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self.file("tokenizer.json")))
        tokenizer.no_padding()
        tokenizer.enable_truncation(self.max_tokens)
        return tokenizer

    def adapted(self, adapter: graph.Weights) -> tuple[graph.Weights, dict[str, Any]]:
        """Weights and configuration. `adapter` has `<layer>.up` and `<layer>.down` for a layer."""
        config = json.loads(self.file("config.json").read_bytes())
        weights = {
            name.removeprefix(f"{config['model_type']}."): array
            for name, array in load_file(self.file("model.safetensors")).items()
        }
        for layer in {name.rpartition(".")[0] for name in adapter}:
            # In double precision, so that no BLAS rounds a weight to another quantisation level.
            change = adapter[f"{layer}.up"].astype(float) @ adapter[f"{layer}.down"].astype(float)
            weights[f"{layer}.weight"] = (weights[f"{layer}.weight"] + change).astype(np.float32)
        return weights, config


def identity(checkpoint: Checkpoint, adapter: graph.Weights) -> str:
    """Changes whenever the checkpoint or the adapter does."""
    state = sha256(json.dumps(vars(checkpoint), sort_keys=True).encode())
    for name in sorted(adapter):
        state.update(name.encode() + adapter[name].astype("<f2").tobytes())
    return state.hexdigest()[:32]


class Network(Protocol):
    batch_tokens: int
    workers: int

    def pooled(self, ids: NDArray[np.int64]) -> NDArray[np.float32]:
        """The mean of the last layer, for texts of one length."""


class Int8Network:
    # Small enough for a batch's activations to stay in a core's cache.
    batch_tokens = 512

    def __init__(self, weights: graph.Weights, config: Mapping[str, Any]) -> None:
        options = onnxruntime.SessionOptions()
        # Whole batches on separate threads scale better than threads within each small operator.
        options.intra_op_num_threads = 1
        self.workers = _cores()
        self._words = weights[graph.WORDS]
        self._session = onnxruntime.InferenceSession(
            graph.build(weights, config),
            options,
            providers=["CPUExecutionProvider"],
            # The fused operator is several times slower than the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )

    def pooled(self, ids: NDArray[np.int64]) -> NDArray[np.float32]:
        (states,) = self._session.run(None, {"words": self._words[ids]})
        return np.asarray(states.mean(axis=1))


def backend() -> str:
    """Each rounds in its own way, so what one has computed is cached apart from the other's."""
    return BACKENDS[device()]


class Encoder:
    def __init__(self, checkpoint: Checkpoint, adapter: graph.Weights) -> None:
        weights, config = checkpoint.adapted(adapter)
        self._network: Network
        if device() == "cuda":
            from mining.neural.cuda import HalfNetwork

            self._network = HalfNetwork(weights, config)
        else:
            self._network = Int8Network(weights, config)
        self._tokenizer = checkpoint.tokenizer()
        self.width: int = config["hidden_size"]

    def encode(self, texts: Sequence[str] | Sequence[tuple[str, str]]) -> NDArray[np.float16]:
        """One vector a text or pair: the same, bit for bit, whatever else is encoded with it."""
        ids = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(list(texts))]
        vectors = np.empty((len(ids), self.width), np.float16)

        def run(rows: list[int]) -> None:
            vectors[rows] = self._network.pooled(np.array([ids[row] for row in rows]))

        with ThreadPoolExecutor(self._network.workers) as pool:
            list(pool.map(run, _equal_length_batches(ids, self._network.batch_tokens)))
        return vectors


# The last two, which are a bundle's encoder and its rescorer.
_built: dict[tuple[str, str], Encoder] = {}


def shared(checkpoint: Checkpoint, adapter: graph.Weights) -> Encoder:
    """Building one takes seconds, and all of a domain's versions use the same."""
    key = identity(checkpoint, adapter), backend()
    found = _built[key] = _built.pop(key) if key in _built else Encoder(checkpoint, adapter)
    for old in list(_built)[:-2]:
        del _built[old]
    return found


def _equal_length_batches(ids: list[list[int]], tokens: int) -> Iterator[list[int]]:
    by_length = defaultdict(list)
    for row, text in enumerate(ids):
        by_length[len(text)].append(row)
    for length, rows in by_length.items():
        size = max(1, tokens // length)
        for start in range(0, len(rows), size):
            yield rows[start : start + size]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
