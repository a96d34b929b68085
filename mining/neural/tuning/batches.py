"""Examples as tensors. A step's batch depends on the seed and the step alone, so a run resumes."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from mining.neural.device import device
from mining.neural.tuning.checkpoints import Tokenizer
from mining.neural.tuning.settings import Examples, Settings, Task

Inputs = dict[str, Any]
Rows = NDArray[np.int64]

UNSCORED = -100
MASKED_SHARE = 0.15
# Batches are cut from runs of this many, sorted by length, so that little of each is padding.
_SORTED_BATCHES = 20


def schedule(examples: Examples, settings: Settings, start: int) -> Iterator[Rows]:
    """The rows of each step from `start` on."""
    size = settings.batch_size
    per_epoch = ceil(len(examples) / size)
    lengths = np.array([len(text) for text in examples.texts])
    epoch: list[Rows] = []
    for step in range(start, settings.steps(len(examples))):
        if not epoch or step % per_epoch == 0:
            random = np.random.default_rng([settings.seed, step // per_epoch])
            runs = _cut(random.permutation(len(examples)), size * _SORTED_BATCHES)
            order = np.concatenate([run[lengths[run].argsort(kind="stable")] for run in runs])
            batches = _cut(order, size)
            epoch = [batches[number] for number in random.permutation(per_epoch)]
        yield epoch[step % per_epoch]


def tokenised(tokenizer: Tokenizer, texts: Sequence[str], seconds: Sequence[str] = ()) -> Inputs:
    encoded = tokenizer(list(texts), list(seconds) or None, padding=True, truncation=True)
    return {name: torch.tensor(values, device=device()) for name, values in encoded.items()}


def labelled(examples: Examples, rows: Rows, tokenizer: Tokenizer, seed: int) -> tuple[Inputs, Any]:
    seconds = [examples.seconds[row] for row in rows] if len(examples.seconds) else []
    inputs = tokenised(tokenizer, [examples.texts[row] for row in rows], seconds)
    if examples.task == Task.MASKED_LM:
        return _masked(inputs, tokenizer, seed)
    targets = torch.tensor(np.array([examples.targets[row] for row in rows]), device=device())
    numbered = examples.task == Task.CLASSIFICATION and targets.ndim == 1
    return inputs, targets.long() if numbered else targets.float()


def _masked(inputs: Inputs, tokenizer: Tokenizer, seed: int) -> tuple[Inputs, Any]:
    """BERT's recipe: of the chosen tokens, 80% are masked, 10% replaced and 10% left."""
    ids, random = inputs["input_ids"].cpu(), torch.Generator().manual_seed(seed)
    choice, treatment = torch.rand((2, *ids.shape), generator=random)
    chosen = (choice < MASKED_SHARE) & ~torch.isin(ids, torch.tensor(tokenizer.all_special_ids))
    others = torch.randint(len(tokenizer), ids.shape, generator=random)
    shown = torch.where(chosen & (treatment < 0.9), others, ids)
    shown[chosen & (treatment < 0.8)] = tokenizer.mask_token_id
    targets = torch.where(chosen, ids, UNSCORED)
    return inputs | {"input_ids": shown.to(device())}, targets.to(device())


def _cut(rows: Rows, size: int) -> list[Rows]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]
