"""Starting worker processes, starting them again when they die, and stopping them."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from filelock import FileLock
from kombu.exceptions import OperationalError as BrokerError

from kpa_server.celery import app
from kpa_server.upkeep import broker
from mining.children import GRACE_SECONDS
from mining.errors import InputError
from mining.services import chores, leftovers

logger = logging.getLogger(__name__)

# A worker that dies sooner waits twice as long each time, so a crash loop costs little.
STEADY_SECONDS = 20
LONGEST_PAUSE_SECONDS = 30
TIDY_SECONDS = 300


class Worker:
    def __init__(self, queue: str) -> None:
        self.queue = queue
        self._pause = 0
        self._due: float | None = None
        self._start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def keep_alive(self) -> None:
        now = time.monotonic()
        if self._due is None and (status := self._process.poll()) is not None:
            self._pause = pause_after(now - self._started, self._pause)
            self._due = now + self._pause
            logger.error(
                "The %s worker died (status %d), and starts again in %d s",
                *(self.queue, status, self._pause),
            )
        if self._due is None or now < self._due:
            return
        # Its job has noticed, and gets the time to put itself back in the queue.
        if not self.signal(0) or now >= self._due + GRACE_SECONDS:
            self.kill()
            self._start()

    def signal(self, number: int) -> bool:
        """Signal the worker and its job, and say whether either was still there."""
        try:
            os.killpg(self.pid, number)
        # macOS answers PermissionError for a group that has only zombies.
        except (ProcessLookupError, PermissionError):
            return False
        return True

    def wait(self) -> None:
        self._process.wait(GRACE_SECONDS)

    def kill(self) -> None:
        self.signal(signal.SIGKILL)
        self._process.communicate()

    def _start(self) -> None:
        paths = [str(settings.PACKAGE.parent), os.environ.get("PYTHONPATH")]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "kpa_server.worker", self.queue],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))},
            # A process group of its own lets one signal reach the worker and its job.
            start_new_session=True,
        )
        self._started, self._due = time.monotonic(), None


def pause_after(lived: float, last_pause: int) -> int:
    return 0 if lived >= STEADY_SECONDS else min(2 * last_pause or 1, LONGEST_PAUSE_SECONDS)


def declare_queues() -> None:
    """Reach the broker, and make its tables before the workers can race each other to."""
    try:
        with (
            FileLock(settings.DATA_DIR / "broker.lock", mode=0o600),
            app.connection_for_write() as connection,
        ):
            connection.ensure_connection(max_retries=0)
            for queue in app.amqp.queues.values():
                queue(connection.default_channel).declare()
    except BrokerError as error:
        raise InputError(f"Cannot reach the broker in CELERY_BROKER_URL: {error}") from error
    broker.discard_consumed()


@contextmanager
def running(queues: Iterable[str]) -> Iterator[dict[str, Worker]]:
    """A worker for each mention of a queue. None of them, nor their jobs, outlives the block."""
    workers: dict[str, Worker] = {}
    try:
        for number, queue in enumerate(queues, 1):
            workers[f"{queue} {number}" if queue in workers else queue] = Worker(queue)
        yield workers
    finally:
        try:
            for worker in workers.values():
                worker.signal(signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                for worker in workers.values():
                    worker.wait()
        finally:
            for worker in workers.values():
                worker.kill()


def watch(workers: dict[str, Worker], wanted: Callable[[], bool] = lambda: True) -> None:
    """Look after the workers, and this machine's files, for as long as that is wanted."""
    chores.start("tidy this machine's files", leftovers.tidy_this_machine, TIDY_SECONDS)
    while wanted():
        for worker in workers.values():
            worker.keep_alive()
        time.sleep(0.25)
