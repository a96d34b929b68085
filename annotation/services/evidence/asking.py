"""Putting a question to the `interactive` worker, and waiting for its answer.

The answer comes back through a cache, not the database, whose one write lock a long job may be
holding. Its key covers all that it depends on, so a question asked again needs no worker.
"""

import json
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from celery import current_app
from django.conf import settings
from django.core.cache import caches
from django.db.models import Count, Max
from kombu.exceptions import OperationalError as BrokerError

from annotation.services import labels
from mining.errors import InputError
from mining.models import Domain
from mining.services.key_points import Point

logger = logging.getLogger(__name__)

QUEUE = "interactive"
ALIVE = "worker-alive"
MAX_POINTS = 2000
POLL_SECONDS = 0.01
# How long to wait for a worker that may be starting, and for one that is known to run.
START_SECONDS = 5.0
ANSWER_SECONDS = 60.0
KEPT_SECONDS = 300

_NO_WORKER = (
    "Previews need the interactive worker, which is not running or still starting. Start kpa "
    "with `kpa serve`, or run `kpa worker interactive`. Your edits are saved all the same."
)
_NO_BROKER = "Previews cannot reach the broker. Try again in a moment. Your edits are saved."


class Unavailable(InputError):  # noqa: N818
    """There is no answer now. The message says why, and what to do."""


class Question(NamedTuple):
    kind: str
    domain: int
    lists: tuple[Sequence[Point], ...]
    business: int = 0


def ask(kind: str, domain: Domain, *lists: Sequence[Point], business: int = 0) -> object:
    if domain.analysis is None or not domain.analysis.opinions:
        raise Unavailable("There is no evidence until this domain's reviews have been analysed.")
    if max(map(len, lists), default=0) > MAX_POINTS:
        raise Unavailable(f"Previews take at most {MAX_POINTS:,} key points.")
    state = [
        domain.analysis.opinions,
        domain.analysis.revision,
        domain.reviews_changed,
        domain.overrides.aggregate(Count("pk"), Max("pk"), Max("undone")),
        list(labels.faulty_wordings(domain)) if kind == "proposals" else None,
    ]
    question = Question(
        kind, domain.pk, tuple([Point(*it) for it in points] for points in lists), business
    )
    key = sha256(json.dumps([question, state], default=str).encode()).hexdigest()
    try:
        return _answer(key, question)
    except BrokerError as error:
        # The error names hosts, so it is for the log alone.
        logger.warning("A preview could not reach the broker: %s", error)
        raise Unavailable(_NO_BROKER) from error


def _answer(key: str, question: Question) -> object:
    answer = caches["answers"].get(key)
    if answer is None:
        # Not in the message, which stays in the embedded broker until it is pruned.
        caches["answers"].set(f"question-{key}", question, ANSWER_SECONDS)
        send(key)
        answer = _awaited(key)
    if isinstance(answer, Unavailable):
        caches["answers"].delete(key)
        raise answer
    return answer


def send(key: str) -> None:
    current_app.send_task("annotation.tasks.answer", [key], queue=QUEUE, retry=False)


def prepare(domain: Domain) -> None:
    """Have the worker load a domain whose editor someone is about to open. It never waits."""
    cache = caches["answers"]
    key = f"warm-{domain.analysis_id}"
    with suppress(BrokerError):
        # Once a minute at most, since delivered messages slow the embedded broker.
        if domain.analysis and ALIVE in cache and cache.add(key, True, 60):
            current_app.send_task("annotation.tasks.warm_up", [domain.pk], queue=QUEUE, retry=False)


def discard_expired() -> None:
    """Answers quote reviews, and the file cache deletes an expired one only if it is read again."""
    oldest = time.time() - KEPT_SECONDS
    for file in (settings.DATA_DIR / "answers").glob("*"):
        with suppress(FileNotFoundError):
            if file.stat().st_mtime < oldest:
                file.unlink()


def _awaited(key: str) -> object:
    began = time.monotonic()
    while (answer := caches["answers"].get(key)) is None:
        waited = time.monotonic() - began
        if waited > START_SECONDS and ALIVE not in caches["answers"]:
            raise Unavailable(_NO_WORKER)
        if waited > ANSWER_SECONDS:
            raise Unavailable("The preview is taking too long. Try again in a moment.")
        time.sleep(POLL_SECONDS)
    return answer
