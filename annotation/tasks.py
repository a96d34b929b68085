"""What workers do for campaigns: draw their items, and keep their quality control current."""

import logging
import threading
import time
from typing import Any

from celery.signals import worker_ready
from django.db import connection

from annotation.services import control
from mining.models import Job
from mining.tasks import HANDLERS

logger = logging.getLogger(__name__)

HANDLERS[Job.Kind.SAMPLE] = "annotation.services.sampling.run_job"

POLL_SECONDS = 1
# A campaign rests this many times as long as its review took, so a huge one cannot hog a core.
REST = 10


@worker_ready.connect
def start_reviewing(sender: Any, **_: object) -> None:
    """A thread, not a task: a review must not wait behind an import, nor cost a submit anything."""
    if "default" in sender.app.amqp.queues.consume_from:
        threading.Thread(target=_keep_reviewing, daemon=True).start()


def _keep_reviewing() -> None:
    resting: dict[int, float] = {}
    while True:
        time.sleep(POLL_SECONDS)
        try:
            for campaign in control.due():
                began = time.monotonic()
                if resting.get(campaign.pk, 0) <= began:
                    # Should this one fail, the others get their turn before it is tried again.
                    resting[campaign.pk] = began + REST * POLL_SECONDS
                    control.review(campaign)
                    resting[campaign.pk] = began + REST * (time.monotonic() - began)
        except Exception:
            logger.exception("Could not review the campaigns; trying again shortly")
            connection.close()
