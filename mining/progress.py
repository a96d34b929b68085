"""How long work reports on itself, whether to a job's row or to a terminal."""

import logging
from typing import Protocol

# What is written here at INFO and above, from a job's own thread, becomes that job's log.
job_log = logging.getLogger("kpa.job")
job_log.setLevel(logging.DEBUG)
job_log.propagate = False


class Progress(Protocol):
    def __call__(self, stage: str, done: float = 0, total: float = 0) -> None:
        """Report on the current stage; a total of 0 means unknown.

        Cheap enough to call for every batch. It raises when the work has been cancelled, so call
        it only where stopping leaves nothing half-written.
        """


def silent(stage: str, done: float = 0, total: float = 0) -> None:
    """Progress that nobody watches."""


def report_loss(loss: float) -> None:
    """Add a point to the running job's loss curve. Cheap enough to call for every step."""
    job_log.debug("Loss %.4f", loss, extra={"loss": float(loss)})


def as_stage(progress: Progress, name: str) -> Progress:
    """Passes on how far some inner work is, under the caller's name for it."""

    def report(stage: str, done: float = 0, total: float = 0) -> None:
        progress(name, done, total)

    return report


class Repeating:
    """Remembers the last report, so that inner work can be cancelled without moving the bar."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._last: tuple[str, float, float] | None = None

    def __call__(self, stage: str, done: float = 0, total: float = 0) -> None:
        self._last = stage, done, total
        self._progress(*self._last)

    def again(self, stage: str, done: float = 0, total: float = 0) -> None:
        self._progress(*self._last or (stage, done, total))
