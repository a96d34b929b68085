"""How a worker takes a job, and which service does each kind."""

import threading

from celery import shared_task
from celery.signals import worker_ready
from celery.worker import state as worker_state

from mining import children
from mining.models import Job
from mining.services import chores, imports, jobs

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
        children.run_command("run_job", job.pk, job.started)
        jobs.abandon(job)
        jobs.send_due()


@worker_ready.connect
def start_sweeping(**_: object) -> None:
    """Every worker looks for lost jobs and stale uploads, so there is no scheduler to keep."""
    sweeping = "look for lost jobs", _sweep, SWEEP_SECONDS
    threading.Thread(target=chores.repeat, args=sweeping, daemon=True).start()


def _sweep() -> None:
    jobs.recover()
    jobs.send_due()
    imports.sweep()
