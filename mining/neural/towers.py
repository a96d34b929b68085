"""Fine-tuning the matcher's two towers on cached vectors. The encoder stays as it is."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from mining.kpa.matching import Indices, Scores
from mining.neural.device import device
from mining.neural.training.student import Match
from mining.neural.tuning import hardware
from mining.progress import Progress, report_loss, silent


@dataclass(frozen=True)
class Pairs:
    """Pair i is row `rows[i]` of `sentences` with row `columns[i]` of `key_points`."""

    sentences: NDArray[np.float16]
    key_points: NDArray[np.float16]
    rows: Indices
    columns: Indices
    targets: Scores
    """The probability of a match: 0 or 1 from a label, or anything between from a teacher."""


@dataclass(frozen=True)
class Settings:
    epochs: int = 4
    learning_rate: float = 3e-4
    batch_size: int = 32
    anchor: float = 1.0
    """How firmly pairs without a target are held to their old scores. 0 lets them go."""
    seed: int = 0


def fit_towers(
    start: Mapping[str, NDArray[Any]],
    pairs: Pairs,
    settings: Settings,
    progress: Progress = silent,
    stage: str = "Fine-tuning the matcher",
) -> dict[str, NDArray[np.float32]]:
    """New weights for `heads.TwoTowerMatcher`, starting from `start`.

    Labelled pairs are mostly near misses, and say nothing of the far more numerous unrelated ones.
    So every other pairing within a batch keeps its old score as a soft target.
    """
    model, frozen = _towers(start).train(), _towers(start).requires_grad_(False)
    optimiser = torch.optim.AdamW(model.parameters(), settings.learning_rate, weight_decay=0)
    scaler = torch.amp.GradScaler(device(), enabled=hardware.half_type() == torch.float16)
    parts = hardware.Parts(settings.batch_size)

    def gradients(batch: Indices, size: int) -> float:
        optimiser.zero_grad()
        total = 0.0
        for part in np.array_split(batch, ceil(len(batch) / size)):
            loss = _loss(model, frozen, pairs, part, settings.anchor) / len(batch)
            torch.autograd.backward(scaler.scale(loss))
            total += loss.item()
        return total

    count, random = len(pairs.targets), np.random.default_rng(settings.seed)
    batches = [
        batch
        for _ in range(settings.epochs)
        for batch in np.array_split(random.permutation(count), ceil(count / settings.batch_size))
    ]
    for step, batch in enumerate(batches):
        progress(stage, step, len(batches))
        optimiser.param_groups[0]["lr"] = settings.learning_rate * (1 - step / len(batches))
        report_loss(parts.attempt(partial(gradients, batch)))
        scaler.step(optimiser)
        scaler.update()
    return {name: weight.cpu().numpy() for name, weight in model.state_dict().items()}


def _towers(weights: Mapping[str, NDArray[Any]]) -> Match:
    model = Match(weights["sentence.hidden.weight"].shape[1])
    model.load_state_dict({name: _tensor(array) for name, array in weights.items()})
    model.to(device())
    return model


def _loss(model: Match, frozen: Match, pairs: Pairs, part: Indices, anchor: float) -> torch.Tensor:
    """Summed over the part's pairs."""
    rows, columns = pairs.rows[part], pairs.columns[part]
    sides = _tensor(pairs.sentences[rows]), _tensor(pairs.key_points[columns])
    with hardware.mixed_precision():
        logits, before = model(*sides).float(), frozen(*sides).float().sigmoid()
    summed = partial(functional.binary_cross_entropy_with_logits, reduction="sum")
    others = _tensor((rows[:, None] != rows) & (columns[:, None] != columns))
    drift = summed(logits, before, others) - summed(before.logit(1e-6), before, others)
    return summed(logits.diagonal(), _tensor(pairs.targets[part])) + anchor * drift


def _tensor(array: NDArray[Any]) -> torch.Tensor:
    return torch.tensor(array, dtype=torch.float32, device=device())
