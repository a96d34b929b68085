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
