"""Running a fine-tuned checkpoint."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch

from mining.kpa.matching import Scores
from mining.neural.device import device
from mining.neural.tuning import batches, checkpoints, hardware, losses
from mining.neural.tuning.settings import Examples, Task
from mining.progress import Progress, silent

_BATCH = {"cpu": 32, "cuda": 256}


class Predictor:
    def __init__(self, folder: Path, bfloat16: bool = False) -> None:
        self._bfloat16 = bfloat16
        self._model, self._tokenizer = checkpoints.load_classifier(folder)
        self._model.to(device()).eval()
        self._parts = hardware.Parts(_BATCH[device()])

    def logits(
        self,
        texts: Sequence[str],
        seconds: Sequence[str] = (),
        progress: Progress = silent,
        stage: str = "Scoring with a fine-tuned model",
    ) -> Scores:
        """A row for each text or pair, with a column for each class or the one value."""
        found = np.empty((len(texts), self._model.config.num_labels), np.float32)
        # Longest first, so that memory runs out at once or not at all.
        order, done = np.argsort([-len(text) for text in texts], kind="stable"), 0
        while done < len(order):
            progress(stage, done, len(order))
            part = self._parts.attempt(partial(self._first, texts, seconds, order[done:]))
            found[order[done : done + len(part)]] = part
            done += len(part)
        return found

    def _first(
        self, texts: Sequence[str], seconds: Sequence[str], rows: batches.Rows, size: int
    ) -> Scores:
        sides = [[side[row] for row in rows[:size]] for side in (texts, seconds) if len(side)]
        with torch.inference_mode(), hardware.mixed_precision(self._bfloat16):
            logits = self._model(**batches.tokenised(self._tokenizer, *sides)).logits
        return np.asarray(logits.float().cpu())


def masked_loss(
    checkpoint: str, texts: Sequence[str], max_tokens: int, progress: Progress = silent
) -> float:
    """The mean loss on masked tokens. The same tokens are masked on every call."""
    torch.manual_seed(0)
    model, tokenizer = checkpoints.load(checkpoint, Task.MASKED_LM)
    model.to(device()).eval()
    tokenizer.model_max_length = min(max_tokens, tokenizer.model_max_length)
    examples, size = Examples(Task.MASKED_LM, sorted(texts, key=len)), _BATCH["cpu"]
    parts, total, terms = hardware.Parts(size), 0.0, 0

    def summed(size: int) -> float:
        with torch.inference_mode():
            return float(sum(losses.of_parts(model, Task.MASKED_LM, batch, size)))

    for start in range(0, len(texts), size):
        progress("Measuring the loss on held-out sentences", start, len(texts))
        rows = np.arange(start, min(start + size, len(texts)))
        batch = batches.labelled(examples, rows, tokenizer, seed=start)
        total += parts.attempt(summed)
        terms += losses.terms(Task.MASKED_LM, batch[1])
    return total / max(terms, 1)
