"""Each task's loss as a sum, so that the parts of a batch add up to the whole."""

from collections.abc import Iterator
from typing import Any

from torch.nn import functional

from mining.neural.tuning.batches import UNSCORED, Inputs
from mining.neural.tuning.checkpoints import Model
from mining.neural.tuning.hardware import mixed_precision
from mining.neural.tuning.settings import Task


def terms(task: Task, targets: Any) -> int:
    """What a batch's loss is the mean over."""
    return int((targets != UNSCORED).sum()) if task == Task.MASKED_LM else len(targets)


def of_parts(
    model: Model, task: Task, batch: tuple[Inputs, Any], size: int, bfloat16: bool = False
) -> Iterator[Any]:
    inputs, targets = batch
    for start in range(0, len(targets), size):
        rows = slice(start, start + size)
        with mixed_precision(on_cpu=bfloat16):
            logits = model(**{name: values[rows] for name, values in inputs.items()}).logits
        yield _summed(task, logits, targets[rows])


def _summed(task: Task, logits: Any, targets: Any) -> Any:
    if task == Task.REGRESSION:
        return functional.mse_loss(logits[:, 0].float(), targets, reduction="sum")
    if task == Task.MASKED_LM:
        scored = targets != UNSCORED
        logits, targets = logits[scored], targets[scored]
    return functional.cross_entropy(logits.float(), targets, reduction="sum")
