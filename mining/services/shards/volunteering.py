"""An idle worker's offer of help. It loads no model: the helper is a process of its own."""

import math
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import F, QuerySet

from mining import children
from mining.models import Call, Job, Shard
from mining.services import files

LOOK_SECONDS = 1
SWEEP_SECONDS = 60
RETRY_SECONDS = 60


def calls() -> QuerySet[Call]:
    """Those whose attempt is still running and wanted."""
    return Call.objects.filter(
        job__status=Job.Status.RUNNING, job__started=F("attempt"), job__cancel_requested=False
    )


def sweep() -> None:
    """Delete the rows and files that killed jobs and late helpers have left."""
    # Listed first: a file that is written meanwhile may be of a call that is new too.
    prefixes = {"/".join(name.split("/")[:2]) for name in files.names("shards")}
    over = Call.objects.exclude(job__status=Job.Status.RUNNING, job__started=F("attempt"))
    for rows in (over, Shard.objects.exclude(call__in=Call.objects.all())):
        if rows.exists():
            rows.delete()
    for prefix in prefixes - {it.prefix for it in Call.objects.all()}:
        files.delete_under(prefix)


class Volunteer:
    def __init__(self) -> None:
        self._idle = threading.Lock()
        self._helping: tuple[int, subprocess.Popen[bytes]] | None = None
        self._not_before: dict[int, float] = {}

    def look(self) -> None:
        """Start a helper if one is wanted, and stop one that no longer is."""
        with self._idle:
            # A command already uses all the cores of its own machine.
            others = calls().exclude(job__in_command=True, host=socket.gethostname())
            wanted = list(others.order_by("pk").values_list("pk", flat=True))
            if self._helping:
                pk, process = self._helping
                if (status := process.poll()) is None and pk in wanted:
                    return
                # One that has ended by itself with no error cannot help.
                self._not_before[pk] = time.monotonic() + (RETRY_SECONDS if status else math.inf)
                self._stop()
            for pk in wanted:
                if self._not_before.get(pk, 0) <= time.monotonic():
                    self._helping = pk, children.start_command("run_shards", pk)
                    return

    @contextmanager
    def excused(self) -> Iterator[None]:
        """A worker's own job comes before another's shards."""
        with self._idle:
            self._stop()
            yield

    def _stop(self) -> None:
        if self._helping:
            with self._helping[1] as process:
                process.kill()
            self._helping = None
