"""A running job's heartbeat, progress and cancellation."""

import logging
import threading
import time
from contextlib import suppress
from contextvars import ContextVar

from django.db import Error, connection
from django.utils import timezone

from mining.errors import Cancelled
from mining.models import Job
from mining.progress import Progress
from mining.services.journal import Journal

logger = logging.getLogger(__name__)

BEAT_SECONDS = 0.5

current: ContextVar["Monitor | None"] = ContextVar("monitor", default=None)
"""That of the job which this thread is doing."""


class Monitor:
    """A job's Progress. Calls only touch memory; a thread carries them to the job's row.

    The thread has its own connection, so the heartbeat goes on through a long silent step.
    """

    def __init__(self, job: Job, echo: Progress) -> None:
        self.job = job
        self._echo = echo
        self._report: dict[str, object] = {}
        self._stage_began = (time.monotonic(), 0.0)
        self._journal = Journal(job)
        self._unwanted = False
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._keep_beating, daemon=True)

    def __enter__(self) -> "Monitor":
        self._journal.open()
        self._outer = current.set(self)
        # Inside a caller's transaction no other connection can see the row, or write to it.
        if not connection.in_atomic_block:
            self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        current.reset(self._outer)
        self._over.set()
        if self._thread.is_alive():
            self._thread.join()
        self._journal.close()
        # A failure here must not hide the error that ended the job.
        with suppress(Error):
            self.job.attempt().update(**self._journal.fields())

    def raise_if_unwanted(self) -> None:
        if self._unwanted:
            raise Cancelled("The job was cancelled.")

    def __call__(self, stage: str, done: float = 0, total: float = 0) -> None:
        self.raise_if_unwanted()
        now = time.monotonic()
        if stage != self._report.get("stage"):
            self._stage_began = (now, done)
            self._journal.write(stage)
        began, done_then = self._stage_began
        left = None
        if done_then < done <= total:
            left = min(round((now - began) * (total - done) / (done - done_then)), 10**9)
        self._report = {"stage": stage, "done": done, "total": total, "seconds_left": left}
        self._echo(stage, done, total)

    def _keep_beating(self) -> None:
        wanted = self.job.attempt().filter(cancel_requested=False)
        while not self._over.wait(BEAT_SECONDS):
            try:
                self._unwanted = not wanted.exists()
                report = self._report | self._journal.fields()
                self.job.attempt().update(heartbeat=timezone.now(), **report)
            except Error as error:
                logger.warning("Job %d missed a heartbeat: %s", self.job.pk, error)
                connection.close()
        connection.close()
