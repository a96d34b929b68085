"""What every worker does for the installation itself, so that there is no scheduler to keep."""

import logging
from contextlib import suppress
from typing import Any

from celery.signals import worker_ready, worker_shutdown
from django.db import connection
from kombu.exceptions import OperationalError as BrokerError

from kpa_server.upkeep import broker, pruning, pulse
from mining.services import chores, deleting

logger = logging.getLogger(__name__)

DELETE_SECONDS = 5
# Each delivered message slows the embedded broker's next, and previews send many.
BROKER_SECONDS = 60
PRUNE_SECONDS = 3600


@worker_ready.connect
def start_upkeep(sender: Any, **_: object) -> None:
    queues = list(sender.app.amqp.queues.consume_from)
    logger.info("Ready for the queue %s", ", ".join(queues))
    chores.start("show that this worker lives", lambda: pulse.beat(queues), pulse.BEAT_SECONDS)
    chores.start("prune", _prune, PRUNE_SECONDS)
    if "default" in queues:
        chores.start("finish deleting a domain", deleting.resume, DELETE_SECONDS)
        chores.start("prune the broker", broker.discard_consumed, BROKER_SECONDS)


@worker_shutdown.connect
def stop_pulse(sender: Any, **_: object) -> None:
    with suppress(BrokerError):
        pulse.stop(sender.app.amqp.queues.consume_from)


def _prune() -> None:
    if gone := [f"{kind}: {count:,}" for kind, count in pruning.prune(wait=False) if count]:
        logger.info("Pruned %s", "; ".join(gone))
    # Or it would lie idle for an hour.
    connection.close()
