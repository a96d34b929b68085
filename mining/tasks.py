"""How a worker takes a job, and which service does each kind."""

import logging
import subprocess
import sys
import threading
import time

from celery import shared_task
from celery.signals import worker_ready
from celery.worker import state as worker_state
from django.db import connection

from mining.models import Job
from mining.services import imports, jobs

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 3

# Named, not imported: only a job's own process may load the model libraries.
HANDLERS: dict[str, str] = {
    Job.Kind.IMPORT: "mining.services.imports.run_job",
    Job.Kind.ANALYSE: "mining.services.analysis.run_job",
    Job.Kind.RETRAIN: "mining.services.retraining.job.run_job",
    Job.Kind.ADAPT: "mining.services.adapting.job.run_job",
    Job.Kind.TRAIN: "mining.services.paper.running.run_job",
}


@shared_task
def run_job(job_id: int) -> None:
    """Run a job in a child process, so that its memory is returned and its death is noticed."""
    # Celery takes one more message after it has been told to stop.
    if worker_state.should_stop is not None:
        jobs.hand_back(job_id)
    elif job := jobs.claim(job_id):
        command = [sys.executable, "-P", "-m", "django", "run_job", str(job.pk), str(job.started)]
        subprocess.run(command, stdin=subprocess.DEVNULL, check=False)
        jobs.abandon(job)
        jobs.send_due()


@worker_ready.connect
def start_sweeping(**_: object) -> None:
    """Every worker looks for lost jobs and stale uploads, so there is no scheduler to keep."""
    threading.Thread(target=_keep_sweeping, daemon=True).start()


def _keep_sweeping() -> None:
    while True:
        try:
            jobs.recover()
            jobs.send_due()
            imports.sweep()
        except Exception:
            logger.exception("Could not look for lost jobs; trying again shortly")
            connection.close()
        time.sleep(SWEEP_SECONDS)
