"""Starting, running, cancelling and recovering jobs.

A broker may lose a message or deliver it twice, so a message only says "look at this row". Every
change of status is a conditional UPDATE, and a constraint allows one running job per domain.
"""

import json
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from celery import current_app
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db import DatabaseError, IntegrityError, connection, transaction
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone
from kombu.exceptions import OperationalError as BrokerError

from mining.errors import InputError
from mining.models import Domain, Job
from mining.models.jobs import JobQuerySet
from mining.progress import Progress, silent
from mining.services.journal import Journal

logger = logging.getLogger(__name__)

Handler = Callable[[Domain, dict[str, Any], Progress], dict[str, Any]]
Status = Job.Status

# Work with models has the `gpu` queue, also without a GPU, so that imports never wait behind it.
QUEUES: dict[str, str] = dict.fromkeys(Job.Kind, "gpu") | {Job.Kind.IMPORT: "default"}
BEAT_SECONDS = 0.5
LOST_AFTER = timedelta(seconds=30)
MAX_ATTEMPTS = 3


class Cancelled(InputError):  # noqa: N818
    """Raised by a job's Progress once the work is no longer wanted."""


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
        # Two clicks take turns here. SQLite ignores the lock, but has only one writer anyway.
        Domain.objects.select_for_update(no_key=True).get(pk=domain.pk)
        last = domain.jobs.active().first()
        if last and (last.kind, last.params, last.cancel_requested) == (kind, params, False):
            return last
        job = domain.jobs.create(kind=kind, params=params, user_id=user.pk if user else None)
        transaction.on_commit(send_due)
    return job


def cancel(job: Job) -> None:
    """Cancel a queued job at once, and a running one when it next reports progress."""
    row = Job.objects.filter(pk=job.pk)
    row.filter(status=Status.QUEUED).update(status=Status.CANCELLED, finished=timezone.now())
    row.filter(status=Status.RUNNING).update(cancel_requested=True)
    transaction.on_commit(send_due)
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
            if not Domain.objects.filter(pk=domain.pk).exists():
                raise InputError(f"The domain “{domain}” has been deleted.") from None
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
        with _Monitor(job, progress) as monitor:
            result = work(job.domain, job.params, monitor)
        _finish(job, Status.DONE, result=result)
    except Cancelled:
        _finish(job, Status.CANCELLED)
        raise
    except InputError as error:
        _finish(job, Status.FAILED, error=str(error))
        raise
    except KeyboardInterrupt:
        if job.in_command:
            _finish(job, Status.CANCELLED)
        else:
            # The server is stopping, which is no fault of the job's.
            _requeue(job, attempts=job.attempts - 1)
        raise
    except Exception:
        _finish(job, Status.FAILED, error="Something went wrong. The server's log has the details.")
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


def _attempt(job: Job) -> JobQuerySet:
    """The job's row while this attempt owns it, so one given up for dead can change nothing."""
    return Job.objects.filter(pk=job.pk, status=Status.RUNNING, started=job.started)


def _finish(job: Job, status: Job.Status, **outcome: object) -> None:
    _attempt(job).update(status=status, finished=timezone.now(), seconds_left=None, **outcome)


def _requeue(job: Job, attempts: int) -> None:
    row = _attempt(job).filter(cancel_requested=False)
    blank = {"sent": None, "stage": "", "done": 0, "total": 0, "seconds_left": None}
    if not row.update(status=Status.QUEUED, attempts=attempts, **blank):
        _finish(job, Status.CANCELLED)


class _Monitor:
    """A job's Progress. Calls only touch memory; a thread carries them to the job's row.

    The thread has its own connection, so the heartbeat goes on through a long silent step.
    """

    def __init__(self, job: Job, echo: Progress) -> None:
        self._job = job
        self._echo = echo
        self._report: dict[str, object] = {}
        self._stage_began = (time.monotonic(), 0.0)
        self._journal = Journal(job)
        self._unwanted = False
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._keep_beating, daemon=True)

    def __enter__(self) -> "_Monitor":
        self._journal.open()
        # Inside a caller's transaction no other connection can see the row, or write to it.
        if not connection.in_atomic_block:
            self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        if self._thread.is_alive():
            self._thread.join()
        self._journal.close()
        # A failure here must not hide the error that ended the job.
        with suppress(DatabaseError):
            _attempt(self._job).update(**self._journal.fields())

    def __call__(self, stage: str, done: float = 0, total: float = 0) -> None:
        if self._unwanted:
            raise Cancelled("The job was cancelled.")
        now = time.monotonic()
        if stage != self._report.get("stage"):
            self._stage_began = (now, done)
            self._journal.write(stage)
        began, done_then = self._stage_began
        left = None
        if done_then < done <= total:
            left = min(round((now - began) * (total - done) / (done - done_then)), 10**9)
        self._report = {"stage": stage, "done": done, "total": total, "seconds_left": left}
        self._echo(stage, done, total)

    def _keep_beating(self) -> None:
        wanted = _attempt(self._job).filter(cancel_requested=False)
        while not self._over.wait(BEAT_SECONDS):
            try:
                self._unwanted = not wanted.exists()
                report = self._report | self._journal.fields()
                _attempt(self._job).update(heartbeat=timezone.now(), **report)
            except DatabaseError as error:
                logger.warning("Job %d missed a heartbeat: %s", self._job.pk, error)
                connection.close()
        connection.close()
