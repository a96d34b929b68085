"""How a worker takes a job, and which service does each kind."""

from typing import Any

from celery import shared_task
from celery.signals import worker_ready
from celery.worker import state as worker_state

from mining import children
from mining.models import Job
from mining.services import chores, imports, jobs
from mining.services.shards import volunteering

SWEEP_SECONDS = 3

# Named, not imported: only a job's own process may load the model libraries.
HANDLERS: dict[str, str] = {
    Job.Kind.IMPORT: "mining.services.imports.run_job",
    Job.Kind.ANALYSE: "mining.services.analysis.run_job",
    Job.Kind.RETRAIN: "mining.services.retraining.job.run_job",
    Job.Kind.ADAPT: "mining.services.adapting.job.run_job",
    Job.Kind.TRAIN: "mining.services.paper.running.run_job",
}

_volunteer = volunteering.Volunteer()


@shared_task
def run_job(job_id: int) -> None:
    """Run a job in a child process, so that its memory is returned and its death is noticed."""
    # Celery takes one more message after it has been told to stop.
    if worker_state.should_stop is not None:
        jobs.hand_back(job_id)
    elif job := jobs.claim(job_id):
        with _volunteer.excused(), children.start_command("run_job", job.pk, job.started) as child:
            child.wait()
        jobs.abandon(job)
        jobs.send_due()


@worker_ready.connect
def start_sweeping(**_: object) -> None:
    """Every worker looks for lost jobs and stale uploads, so there is no scheduler to keep."""
    chores.start("look for lost jobs", _sweep, SWEEP_SECONDS)


def _sweep() -> None:
    jobs.recover()
    jobs.send_due()
    imports.sweep()


@worker_ready.connect
def start_volunteering(sender: Any, **_: object) -> None:
    """By looking, not by a message, which a busy or unfit worker could take from the others."""
    if jobs.QUEUES[Job.Kind.ANALYSE] in sender.app.amqp.queues.consume_from:
        chores.start("offer help with other jobs", _volunteer.look, volunteering.LOOK_SECONDS)
        chores.start("delete old shards", volunteering.sweep, volunteering.SWEEP_SECONDS)
