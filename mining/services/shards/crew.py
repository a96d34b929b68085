"""A job's helpers: inviting them, giving them shards, and taking their results."""

import socket
from collections import Counter
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.db import Error, connection

from mining.errors import InputError
from mining.models import Call, Shard
from mining.neural.bundle import Models
from mining.progress import job_log
from mining.services import bundles, files, monitor
from mining.services.shards import payloads
from mining.services.shards.payloads import Payload

POLL_SECONDS = 0.1
# A helper takes seconds to start, and gains only the time that the job waits for its models.
INVITE_AFTER_SECONDS = 3.0


@dataclass
class Turn:
    """One batch. Should both the job and a helper do it, the first result counts."""

    payload: Payload
    future: Future[Payload] | None = None
    shard: Shard | None = None
    result: Payload | None = None
    """The helper's."""

    def ready(self) -> bool:
        return self.result is not None or bool(self.future and self.future.done())


class Crew:
    def __init__(self, task: str, models: Models, params: dict[str, Any]) -> None:
        # Inside a caller's transaction no helper could see the rows.
        self._monitor = None if connection.in_atomic_block else monitor.current.get()
        self._task, self._models, self._params = task, models, params
        self._waited = 0.0
        self._call: Call | None = None
        self._given: dict[int, Turn] = {}
        self._helpers: set[str] = set()
        self._doers: Counter[str] = Counter()
        self.wanted: list[Shard] = []

    @property
    def size(self) -> int:
        return len(self._helpers)

    def note_wait(self, seconds: float) -> None:
        self._waited += seconds
        if self._call or self._waited < INVITE_AFTER_SECONDS:
            return
        if self._monitor and self._monitor.job.started and isinstance(self._models, bundles.Loaded):
            self._call = self._monitor.job.calls.create(
                attempt=self._monitor.job.started,
                host=socket.gethostname(),
                task=self._task,
                params=self._params,
                bundle=self._models.bundle,
                encoder=self._models.cache_key,
            )

    def poll(self) -> bool:
        """Fetch the helpers' results and requests, and say whether there were new ones."""
        if self._monitor:
            self._monitor.raise_if_unwanted()
        if not self._call:
            return False
        rows = list(self._call.shards.exclude(status=Shard.Status.GIVEN).order_by("pk"))
        self._helpers.update(it.helper for it in rows)
        known, self.wanted = self.wanted, [it for it in rows if it.status == Shard.Status.WANTED]
        done = [it for it in rows if it.status == Shard.Status.DONE]
        for shard in done:
            with suppress(FileNotFoundError):
                self._given[shard.pk].result = payloads.read(f"{shard.prefix}/result.npz")
            self._drop(shard)
        return bool(done) or known != self.wanted

    def give(self, turn: Turn) -> None:
        shard = turn.shard = self.wanted.pop(0)
        self._given[shard.pk] = turn
        payloads.write(f"{shard.prefix}/batch.npz", turn.payload)
        Shard.objects.filter(pk=shard.pk).update(status=Shard.Status.GIVEN)

    def take(self, turn: Turn) -> Payload:
        """The result of a turn that is ready."""
        if turn.shard and turn.shard.pk in self._given:
            self._drop(turn.shard)
        if turn.shard and turn.result is not None:
            if turn.future:
                turn.future.cancel()
            self._doers[turn.shard.helper] += 1
            return turn.result
        self._doers[""] += 1
        return turn.future.result()  # type: ignore[union-attr]

    def close(self) -> None:
        own = self._doers.pop("", 0)
        if self._doers:
            others = ", ".join(f"{count:,} by {name}" for name, count in self._doers.most_common())
            job_log.info("Shards to %s: %s by this process, %s", self._task, f"{own:,}", others)
        if self._call:
            # A failure here must not hide the job's own, and the workers sweep up what is left.
            with suppress(Error, InputError):
                prefix = self._call.prefix
                self._call.delete()
                files.delete_under(prefix)

    def _drop(self, shard: Shard) -> None:
        del self._given[shard.pk]
        Shard.objects.filter(pk=shard.pk).delete()
        files.delete_under(shard.prefix)
