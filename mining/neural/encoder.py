"""Sentences to vectors: a hub checkpoint with our adapter, run by ONNX Runtime."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from mining.errors import InputError
from mining.neural import graph

BACKEND = f"onnxruntime-{graph.PRECISION}"

# Small enough for a batch's activations to stay in a core's cache.
_BATCH_TOKENS = 512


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


class Encoder:
    def __init__(self, checkpoint: Checkpoint, adapter: graph.Weights) -> None:
        """`adapter` holds a low-rank pair, `<layer>.up` and `<layer>.down`, for each layer."""
        config = json.loads(checkpoint.file("config.json").read_bytes())
        weights = load_file(checkpoint.file("model.safetensors"))
        for layer in {name.rpartition(".")[0] for name in adapter}:
            # In double precision, so that no BLAS rounds a weight to another quantisation level.
            change = adapter[f"{layer}.up"].astype(float) @ adapter[f"{layer}.down"].astype(float)
            weights[f"{layer}.weight"] = (weights[f"{layer}.weight"] + change).astype(np.float32)
        options = onnxruntime.SessionOptions()
        # Whole batches on separate threads scale better than threads within each small operator.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            graph.build(weights, config),
            options,
            providers=["CPUExecutionProvider"],
            # The fused operator is several times slower than the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
        self._tokenizer = checkpoint.tokenizer()
        self.width: int = config["hidden_size"]

    def encode(self, texts: Sequence[str]) -> NDArray[np.float16]:
        """One vector a text. It is the same, bit for bit, whatever else is encoded with it."""
        ids = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(list(texts))]
        vectors = np.empty((len(ids), self.width), np.float16)

        def run(rows: list[int]) -> None:
            (states,) = self._session.run(None, {"ids": np.array([ids[row] for row in rows])})
            vectors[rows] = states.mean(axis=1)

        with ThreadPoolExecutor(_cores()) as pool:
            list(pool.map(run, _equal_length_batches(ids)))
        return vectors


def _equal_length_batches(ids: list[list[int]]) -> Iterator[list[int]]:
    by_length = defaultdict(list)
    for row, tokens in enumerate(ids):
        by_length[len(tokens)].append(row)
    for length, rows in by_length.items():
        size = max(1, _BATCH_TOKENS // length)
        for start in range(0, len(rows), size):
            yield rows[start : start + size]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
