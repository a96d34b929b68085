import pytest

from mining.errors import InputError
from mining.models import Job
from mining.progress import job_log, report_loss
from mining.services import jobs
from mining.services.journal import MAX_LINES, MAX_LOSSES
from tests.labelled import empty_domain

pytestmark = pytest.mark.django_db


def test_a_job_that_fails_keeps_its_stages_lines_and_losses():
    def work(domain, params, progress):
        progress("Training", 1, 2)
        job_log.info("Halving %s", "it")
        for loss in (0.5, float("inf"), 0.25):
            report_loss(loss)
        raise InputError("No.")

    with pytest.raises(InputError):
        jobs.run_here(Job.Kind.RETRAIN, empty_domain(), {}, work)
    job = Job.objects.get()
    assert [line[9:] for line in job.log] == ["Training", "Halving it"]
    assert job.losses == [0.5, 0.25]


def test_a_long_training_keeps_its_last_lines_and_the_whole_shape_of_its_loss():
    def work(domain, params, progress):
        for step in range(3000):
            job_log.info("Step %d", step)
            report_loss(1 - step / 3000)
        return {}

    jobs.run_here(Job.Kind.RETRAIN, empty_domain(), {}, work)
    job = Job.objects.get()
    assert (len(job.log), job.log[-1][9:]) == (MAX_LINES, "Step 2999")
    assert MAX_LOSSES / 2 <= len(job.losses) < MAX_LOSSES
    middle = job.losses[len(job.losses) // 2]
    assert (job.losses[0], middle, job.losses[-1]) == pytest.approx((1, 0.5, 0), abs=0.02)
