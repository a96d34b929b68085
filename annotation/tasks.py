"""What workers do for campaigns: draw their items, and keep their quality control current.

And for the editor: answer its questions.
"""

import os
import threading
import time
from typing import Any

from celery import shared_task
from celery.signals import worker_ready
from django.core.cache import caches
from django.utils.module_loading import import_string

from annotation.services import control
from annotation.services.evidence import asking
from mining.models import Domain, Job
from mining.services import chores, locks
from mining.tasks import HANDLERS

HANDLERS[Job.Kind.SAMPLE] = "annotation.services.sampling.run_job"
HANDLERS[Job.Kind.EVALUATE] = "annotation.services.evaluation.running.run_job"

POLL_SECONDS = 1
# A campaign rests this many times as long as its review took, so a huge one cannot hog a core.
REST = 10


@worker_ready.connect
def start_reviewing(sender: Any, **_: object) -> None:
    """A thread, not a task: a review must not wait behind an import, nor cost a submit anything."""
    if "default" in sender.app.amqp.queues.consume_from:
        threading.Thread(target=_keep_reviewing, daemon=True).start()


def _keep_reviewing() -> None:
    # Annotators come first where cores are few. On Linux this slows no other thread.
    os.nice(10)
    resting: dict[int, float] = {}

    def review() -> None:
        with locks.held(control.LOCK, wait=False) as ours:
            for campaign in control.due() if ours else ():
                began = time.monotonic()
                if resting.get(campaign.pk, 0) <= began:
                    # Should this one fail, the others get their turn before it is tried again.
                    resting[campaign.pk] = began + REST * POLL_SECONDS
                    control.review(campaign)
                    resting[campaign.pk] = began + REST * (time.monotonic() - began)

    chores.repeat("review the campaigns", review, POLL_SECONDS)


# Named, not imported: only the interactive worker may load the model libraries.
EVIDENCE = "annotation.services.evidence"
# The embedded broker would otherwise look for a question only once a second.
QUESTION_POLL_SECONDS = 0.04
_models_in_use = threading.Lock()


@shared_task
def answer(key: str) -> None:
    with _models_in_use:
        import_string(f"{EVIDENCE}.answering.answer")(key)


@shared_task
def warm_up(domain_id: int | None = None) -> None:
    with _models_in_use:
        import_string(f"{EVIDENCE}.warming.warm_up")(domain_id)


@worker_ready.connect
def start_answering(sender: Any, **_: object) -> None:
    if asking.QUEUE in sender.app.amqp.queues.consume_from:
        sender.connection.transport.polling_interval = QUESTION_POLL_SECONDS
        chores.start("show that previews are answered", _show_alive, POLL_SECONDS)
        threading.Thread(target=_keep_warm, daemon=True).start()


def _show_alive() -> None:
    caches["answers"].set(asking.ALIVE, True, 5 * POLL_SECONDS)
    asking.discard_expired()


def _keep_warm() -> None:
    """Load each new analysis before anyone asks. Not by a message, which one worker would take."""
    warmed = None

    def warm() -> None:
        nonlocal warmed
        if (current := set(Domain.objects.values_list("analysis__opinions"))) != warmed:
            # Once only, even if it fails: whoever asks a question is told what is wrong.
            warmed = current
            warm_up.run()

    chores.repeat("prepare for previews", warm, POLL_SECONDS)
