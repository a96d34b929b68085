"""Starting and stopping worker processes."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from django.conf import settings

from kpa_server.celery import app

GRACE_SECONDS = 10
Worker = subprocess.Popen[bytes]


def declare_queues() -> None:
    """Reach the broker, and make its tables before the workers can race each other to."""
    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)
        for queue in app.amqp.queues.values():
            queue(broker.default_channel).declare()
        # Nobody waits for an earlier run's previews, and their rows slow the embedded broker.
        broker.default_channel.queue_purge("interactive")


@contextmanager
def running(queues: Iterable[str]) -> Iterator[dict[str, Worker]]:
    """A worker for each queue. None of them, nor any of their jobs, outlives the block."""
    workers: dict[str, Worker] = {}
    try:
        for queue in queues:
            workers[queue] = _start(queue)
        yield workers
    finally:
        try:
            for worker in workers.values():
                _signal(worker, signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                for worker in workers.values():
                    worker.wait(GRACE_SECONDS)
        finally:
            for worker in workers.values():
                _signal(worker, signal.SIGKILL)
                worker.communicate()


def _start(queue: str) -> Worker:
    paths = [str(settings.PACKAGE.parent), os.environ.get("PYTHONPATH")]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "kpa_server.worker", queue],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env={
            **os.environ,
            "PYTHONPATH": os.pathsep.join(filter(None, paths)),
        },
        # A process group of its own lets one signal reach the worker and its job.
        start_new_session=True,
    )


def _signal(worker: Worker, number: int) -> None:
    # macOS answers PermissionError for a group that has only zombies.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(worker.pid, number)
