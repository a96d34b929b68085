"""A helper's process: it does one call's shards, and may be killed at any moment."""

import logging
import os
import socket
import time
from contextlib import suppress

from mining.models import Call, Shard
from mining.services import bundles, files
from mining.services.shards import payloads, volunteering
from mining.services.shards.crew import POLL_SECONDS
from mining.services.shards.payloads import Work

logger = logging.getLogger(__name__)

# One is worked on while the job prepares the other.
SHARDS_AT_ONCE = 2


def help_with(call: Call) -> None:
    models = bundles.load(call.bundle)
    if models.cache_key != call.encoder:
        logger.warning(
            "This worker cannot help with job %d: its models run on another backend, such as the "
            "CPU against a GPU, and would give other vectors",
            call.job_id,
        )
        return
    work = payloads.work_of(call.task, models, call.params)
    # Loaded before asking, so that no shard waits for it.
    models.encode(["Ready."])
    name = f"{socket.gethostname()}:{os.getpid()}"
    own = call.shards.filter(helper=name).exclude(status=Shard.Status.DONE).order_by("pk")
    while volunteering.calls().filter(pk=call.pk).exists():
        held = list(own.all())
        for _ in range(SHARDS_AT_ONCE - len(held)):
            call.shards.create(helper=name)
        if given := [it for it in held if it.status == Shard.Status.GIVEN]:
            _do(given[0], work)
        else:
            time.sleep(POLL_SECONDS)


def _do(shard: Shard, work: Work) -> None:
    # The job deletes the row and the files of a shard that it has done itself meanwhile.
    with suppress(FileNotFoundError):
        payloads.write(
            f"{shard.prefix}/result.npz", work(payloads.read(f"{shard.prefix}/batch.npz"))
        )
    if not Shard.objects.filter(pk=shard.pk).update(status=Shard.Status.DONE):
        files.delete_under(shard.prefix)
