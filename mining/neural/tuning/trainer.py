"""The fine-tuner: AdamW on all weights, with a linear warm-up and decay."""

import json
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from hashlib import sha256
from math import ceil, isfinite
from pathlib import Path
from typing import Any

import numpy as np
import torch

from mining.errors import InputError
from mining.neural.device import device
from mining.neural.tuning import batches, checkpoints, hardware, losses, state
from mining.neural.tuning.settings import Examples, Settings
from mining.progress import Progress, job_log, report_loss, silent

SAVE_SECONDS = 120.0
WARM_UP_SHARE = 0.06


def fine_tune(
    checkpoint: str,
    examples: Examples,
    settings: Settings,
    work: Path,
    progress: Progress = silent,
    stage: str = "Fine-tuning",
) -> Path:
    """Fine-tune a checkpoint (a hub name or a folder), and return the folder of the result.

    Each distinct run has a folder of its own under `work`. Called again alike, it goes on from its
    last saved state, or returns at once if it had finished. The caller deletes `work` in the end.
    The loss and the log go to the running job, and `progress` cancels the run by raising.
    """
    if not len(examples):
        raise InputError("There are no examples to train on.")
    progress(f"Fetching {checkpoint}")
    folder = work / _fingerprint(checkpoints.fetch(checkpoint), examples, settings)
    result = folder / "model"
    if not result.exists():
        try:
            _Run(checkpoint, examples, settings, folder).train(result, progress, stage)
        except (MemoryError, RuntimeError) as error:
            # The weights and the optimiser need their room whatever the batch.
            if hardware.out_of_memory(error):
                raise hardware.too_large() from None
            raise
    return result


class _Run:
    def __init__(
        self, checkpoint: str, examples: Examples, settings: Settings, folder: Path
    ) -> None:
        self._examples, self._settings = examples, settings
        self._steps = settings.steps(len(examples))
        torch.manual_seed(settings.seed)
        self._model, self._tokenizer = checkpoints.load(checkpoint, examples.task, examples.classes)
        # RoBERTa keeps two positions for itself. The limit is saved, so inference shares it.
        positions = getattr(self._model.config, "max_position_embeddings", 512) - 2
        self._tokenizer.model_max_length = min(settings.max_tokens, positions)
        self._model.to(device()).train()
        self._optimiser = torch.optim.AdamW(self._model.parameters(), fused=True)
        self._scaler = torch.amp.GradScaler(device(), enabled=hardware.half_type() == torch.float16)
        self._parts = hardware.Parts(settings.batch_size)
        self._state, self._alive = folder / "state.safetensors", folder / "alive"
        folder.mkdir(parents=True, exist_ok=True)

    def train(self, result: Path, progress: Progress, stage: str) -> None:
        start, saved = self._resume(), time.monotonic()
        job_log.info("%d examples, %d steps, on %s", len(self._examples), self._steps, device())
        with self._marked_alive():
            schedule = batches.schedule(self._examples, self._settings, start)
            for step, rows in enumerate(schedule, start):
                progress(stage, step, self._steps)
                report_loss(self._step(step, rows))
                if time.monotonic() - saved >= SAVE_SECONDS:
                    facts = {"step": step + 1, "scaler": self._scaler.state_dict()}
                    state.save(self._state, self._model, self._optimiser, facts)
                    saved = time.monotonic()
            unfinished = result.with_suffix(".partial")
            shutil.rmtree(unfinished, ignore_errors=True)
            self._model.save_pretrained(unfinished)
            self._tokenizer.save_pretrained(unfinished)
            unfinished.rename(result)
        self._state.unlink(missing_ok=True)

    def _resume(self) -> int:
        if self._alive.exists():
            # Linux kills a process that takes too much memory, and gives it no error to catch.
            self._parts.size = max(1, int(self._alive.read_text() or self._parts.size) // 2)
            job_log.warning(
                "The last attempt was killed, perhaps for its memory. Going on with %d at a time",
                self._parts.size,
            )
        if not self._state.exists():
            return 0
        facts = state.restore(self._state, self._model, self._optimiser)
        if facts["scaler"]:
            self._scaler.load_state_dict(facts["scaler"])
        job_log.info("Resuming after step %d of %d", facts["step"], self._steps)
        return int(facts["step"])

    @contextmanager
    def _marked_alive(self) -> Iterator[None]:
        self._alive.write_text(str(self._parts.size))
        try:
            yield
        finally:
            self._alive.unlink(missing_ok=True)

    def _step(self, step: int, rows: batches.Rows) -> float:
        seed = int(np.random.SeedSequence([self._settings.seed, step]).generate_state(1)[0])
        batch = batches.labelled(self._examples, rows, self._tokenizer, seed)
        loss = self._parts.attempt(partial(self._gradients, batch, seed))
        if not isfinite(loss):
            raise InputError("The training diverged. Try a lower learning rate.")
        warm_up = ceil(WARM_UP_SHARE * self._steps)
        share = min((step + 1) / warm_up, (self._steps - step) / (self._steps - warm_up + 1))
        self._optimiser.param_groups[0]["lr"] = self._settings.learning_rate * share
        self._scaler.unscale_(self._optimiser)
        torch.nn.utils.clip_grad_norm_(self._model.parameters(), 1.0)
        self._scaler.step(self._optimiser)
        self._scaler.update()
        return loss

    def _gradients(self, batch: tuple[batches.Inputs, Any], seed: int, size: int) -> float:
        """Accumulate the whole batch's gradients, `size` examples at a time."""
        self._optimiser.zero_grad()
        torch.manual_seed(seed)
        task, total = self._examples.task, 0.0
        terms = max(losses.terms(task, batch[1]), 1)
        for loss in losses.of_parts(self._model, task, batch, size, self._settings.bfloat16):
            self._scaler.scale(loss / terms).backward()
            total += loss.item() / terms
        return total


def _fingerprint(source: Path, examples: Examples, settings: Settings) -> str:
    weights = [(it.name, it.stat().st_mtime_ns) for it in sorted(source.glob("*.safetensors"))]
    facts = [str(source), weights, examples.task, list(examples.classes), asdict(settings)]
    digest = sha256(json.dumps(facts).encode() + np.array(examples.targets, float).tobytes())
    for text in (*examples.texts, *examples.seconds):
        digest.update(text.encode() + b"\0")
    return digest.hexdigest()[:24]
