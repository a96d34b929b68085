"""Starting, running, cancelling and recovering jobs.

A broker may lose a message or deliver it twice, so a message only says "look at this row". Every
change of status is a conditional UPDATE, and a constraint allows one running job per domain.
"""

import json
import logging
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from celery import current_app
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db import IntegrityError, transaction
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone
from kombu.exceptions import OperationalError as BrokerError

from mining.errors import Cancelled, InputError
from mining.models import Domain, Job
from mining.models.jobs import JobQuerySet
from mining.progress import Progress, silent
from mining.services import domains, outages
from mining.services.job_lines import logged
from mining.services.monitor import BEAT_SECONDS, Monitor

logger = logging.getLogger(__name__)

Handler = Callable[[Domain, dict[str, Any], Progress], dict[str, Any]]
Status = Job.Status

# Work with models has the `gpu` queue, also without a GPU, so that imports never wait behind it.
QUEUES: dict[str, str] = dict.fromkeys(Job.Kind, "gpu") | {Job.Kind.IMPORT: "default"}
LOST_AFTER = timedelta(seconds=30)
MAX_ATTEMPTS = 3
_UNEXPLAINED = "Something went wrong. The server's log has the details."


def start(
    kind: Job.Kind,
    domain: Domain,
    params: dict[str, Any],
    user: AbstractBaseUser | AnonymousUser | None = None,
) -> Job:
    """Queue a job behind the domain's others. If the last of them is the same, return that."""
    # Compared as they will be stored, where a tuple is a list.
    params = json.loads(json.dumps(params))
    with transaction.atomic():
        # Two clicks take turns here.
        domains.lock(domain)
        last = domain.jobs.active().first()
        if last and (last.kind, last.params, last.cancel_requested) == (kind, params, False):
            return last
        job = domain.jobs.create(kind=kind, params=params, user_id=user.pk if user else None)
        # The job stands even if this fails, and a sweep then sends it.
        transaction.on_commit(send_due, robust=True)
    return job


def cancel(job: Job) -> None:
    """Cancel a queued job at once, and a running one when it next reports progress."""
    row = Job.objects.filter(pk=job.pk)
    row.filter(status=Status.QUEUED).update(status=Status.CANCELLED, finished=timezone.now())
    row.filter(status=Status.RUNNING).update(cancel_requested=True)
    transaction.on_commit(send_due, robust=True)
    job.refresh_from_db()


def run_here(
    kind: Job.Kind,
    domain: Domain,
    params: dict[str, Any],
    work: Handler,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Do a job in this process once the domain is free. Return or raise what `work` does.

    It does not wait for queued jobs, since there may be no worker to run them.
    """
    while True:
        now = timezone.now()
        try:
            with transaction.atomic():
                domains.lock(domain)
                job = domain.jobs.create(
                    kind=kind,
                    params=params,
                    in_command=True,
                    status=Status.RUNNING,
                    attempts=1,
                    started=now,
                    heartbeat=now,
                )
        except IntegrityError:
            progress(f"Waiting for another job on {domain}")
            time.sleep(BEAT_SECONDS)
            recover()
        else:
            # The job that we waited for may have changed it.
            domain.refresh_from_db()
            return run(job, work, progress)


def running(domain: Domain) -> Job | None:
    """A handler's own job, since a domain runs only one. Its id is the same in every attempt."""
    return domain.jobs.filter(status=Status.RUNNING).first()


def claim(job_id: int) -> Job | None:
    """Take a job for this worker, unless it is taken, over, or not yet its turn."""
    now = timezone.now()
    row = _next_in_line().filter(pk=job_id)
    try:
        with transaction.atomic():
            won = row.update(
                status=Status.RUNNING, attempts=F("attempts") + 1, started=now, heartbeat=now
            )
            return Job.objects.get(pk=job_id) if won else None
    except IntegrityError:
        return None


def hand_back(job_id: int) -> None:
    """Note that a job's message went unused, so that the next sweep sends another."""
    Job.objects.filter(pk=job_id, status=Status.QUEUED).update(sent=None)


def run(job: Job, work: Handler, progress: Progress = silent) -> dict[str, Any]:
    """Do a claimed job and record how it ended. Return or raise what `work` does."""
    try:
        with logged(job), Monitor(job, progress) as monitor:
            result = work(job.domain, job.params, monitor)
        _finish(job, Status.DONE, result=result)
    except Cancelled:
        _finish(job, Status.CANCELLED)
        raise
    except KeyboardInterrupt:
        if job.in_command:
            _finish(job, Status.CANCELLED)
        else:
            # The server is stopping, which is no fault of the job's.
            _requeue(job, attempts=job.attempts - 1)
        raise
    except Exception as error:
        if outages.passing(error) and not job.in_command and job.attempts < MAX_ATTEMPTS:
            _requeue(job, attempts=job.attempts)
        else:
            reason = str(error) if isinstance(error, InputError) else outages.explain(error)
            _finish(job, Status.FAILED, error=reason or _UNEXPLAINED)
        raise
    return result


def abandon(job: Job) -> None:
    """Deal with a job whose process has died. Does nothing if that attempt ended properly."""
    if job.in_command:
        _finish(job, Status.FAILED, error="The command that was running this job was killed.")
    elif job.attempts >= MAX_ATTEMPTS:
        reason = (
            f"The job's process died {MAX_ATTEMPTS} times. The usual cause is too little memory."
        )
        _finish(job, Status.FAILED, error=reason)
    else:
        _requeue(job, attempts=job.attempts)


def recover() -> None:
    """Abandon the jobs whose heartbeat has stopped."""
    quiet = Job.objects.filter(status=Status.RUNNING, heartbeat__lt=timezone.now() - LOST_AFTER)
    if not quiet.exists():
        return
    # A live job is quiet too after a laptop's sleep, or while SQLite's one writer is busy.
    # So wait until writing is possible, and then give it time for a few beats.
    quiet.update(seconds_left=None)
    time.sleep(4 * BEAT_SECONDS)
    for job in quiet.all():
        logger.warning("Job %d has lost its process", job.pk)
        abandon(job)


def send_due() -> None:
    """Send each job whose turn has come, and again if its message may have been lost."""
    now = timezone.now()
    due = _next_in_line().filter(Q(sent=None) | Q(sent__lt=now - LOST_AFTER))
    for job in due.order_by("pk"):
        if due.filter(pk=job.pk).update(sent=now):
            try:
                current_app.send_task("mining.tasks.run_job", [job.pk], queue=QUEUES[job.kind])
            except BrokerError as error:
                logger.warning("Job %d must wait for the broker: %s", job.pk, error)


def _next_in_line() -> JobQuerySet:
    ahead = Job.objects.filter(
        Q(status=Status.RUNNING) | Q(status=Status.QUEUED, pk__lt=OuterRef("pk")),
        domain=OuterRef("domain"),
    )
    return Job.objects.filter(~Exists(ahead), status=Status.QUEUED)


def _finish(job: Job, status: Job.Status, **outcome: object) -> None:
    outcome |= {"status": status, "finished": timezone.now(), "seconds_left": None}
    outages.patiently(lambda: job.attempt().update(**outcome))


def _requeue(job: Job, attempts: int) -> None:
    row = job.attempt().filter(cancel_requested=False)
    blank = {"sent": None, "stage": "", "done": 0, "total": 0, "seconds_left": None}
    if not outages.patiently(lambda: row.update(status=Status.QUEUED, attempts=attempts, **blank)):
        _finish(job, Status.CANCELLED)
