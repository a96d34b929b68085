"""A job's log and loss curve, gathered in memory from `mining.progress.job_log`."""

import logging
import math
import threading
from collections import deque
from statistics import fmean

from django.utils import timezone

from mining.models import Job
from mining.progress import job_log

MAX_LINES = 300
MAX_LOSSES = 200


class Journal(logging.Handler):
    """Both are bounded, since every heartbeat writes them to the job's row."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self._lines: deque[str] = deque(job.log, MAX_LINES)
        self._losses: list[float] = list(job.losses)
        self._pending: list[float] = []
        self._steps_per_point = 1
        self._thread = threading.get_ident()
        if job.log:
            self.write("The job was interrupted, and is starting again")

    def open(self) -> None:
        job_log.addHandler(self)

    def close(self) -> None:
        job_log.removeHandler(self)
        super().close()

    def write(self, line: str) -> None:
        self._lines.append(f"{timezone.localtime():%H:%M:%S} {line}")

    def fields(self) -> dict[str, object]:
        return {"log": list(self._lines), "losses": list(self._losses)}

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread != self._thread:
            return
        if (loss := getattr(record, "loss", None)) is not None:
            self._add_loss(loss)
        elif record.levelno >= logging.INFO:
            self.write(record.getMessage())

    def _add_loss(self, loss: float) -> None:
        # Mixed precision overflows now and then, and JSON has no infinity.
        if math.isfinite(loss):
            self._pending.append(loss)
        if len(self._pending) < self._steps_per_point:
            return
        losses, self._pending = [*self._losses, round(fmean(self._pending), 5)], []
        if len(losses) >= MAX_LOSSES:
            losses = [round(fmean(losses[at : at + 2]), 5) for at in range(0, len(losses), 2)]
            self._steps_per_point *= 2
        self._losses = losses
