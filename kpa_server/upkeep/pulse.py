"""Which queues have a live worker. A busy worker answers no message, so each leaves a mark."""

import socket
from collections.abc import Iterable

from django.conf import settings
from django.core.cache import caches

BEAT_SECONDS = 2
LASTS_SECONDS = 10


def beat(queues: Iterable[str]) -> None:
    for queue in queues:
        caches["answers"].set(f"pulse-{queue}", socket.gethostname(), LASTS_SECONDS)


def stop(queues: Iterable[str]) -> None:
    for queue in queues:
        caches["answers"].delete(f"pulse-{queue}")


def living() -> dict[str, str]:
    """For each such queue, the host that was heard from last."""
    hosts = {it: caches["answers"].get(f"pulse-{it}") for it in settings.CELERY_TASK_QUEUES}
    return {queue: host for queue, host in hosts.items() if host}
