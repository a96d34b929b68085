"""The encoder on a GPU, in half precision."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoConfig, AutoModel

from mining.neural.graph import Weights


class HalfNetwork:
    batch_tokens = 4096
    workers = 1

    def __init__(self, weights: Weights, config: Mapping[str, Any], device: str = "cuda") -> None:
        model = AutoModel.from_config(AutoConfig.for_model(**config), add_pooling_layer=False)
        model.load_state_dict({name: torch.tensor(weights[name]) for name in model.state_dict()})
        self._model, self._device = model.eval().half().to(device), device

    def pooled(self, ids: NDArray[np.int64]) -> NDArray[np.float32]:
        # CUDA picks its kernels by shape, and they round differently. So a length has one shape.
        full = np.resize(ids, (self.batch_tokens // ids.shape[1], ids.shape[1]))
        with torch.inference_mode():
            states = self._model(torch.from_numpy(full).to(self._device)).last_hidden_state
            return np.asarray(states[: len(ids)].float().mean(dim=1).cpu())
