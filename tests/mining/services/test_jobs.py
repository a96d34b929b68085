import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from mining.errors import Cancelled, InputError
from mining.models import Domain, Job
from mining.services import jobs
from tests.processes import wait_for

pytestmark = pytest.mark.django_db(transaction=True)
IMPORT, ANALYSE = Job.Kind.IMPORT, Job.Kind.ANALYSE


@pytest.fixture
def domain():
    return Domain.objects.create(name="Hotels", slug="hotels")


@pytest.fixture
def running(domain):
    return jobs.claim(jobs.start(ANALYSE, domain, {}).pk)


def fresh(job):
    return Job.objects.get(pk=job.pk)


def long_ago():
    return timezone.now() - timedelta(hours=1)


def at_once(action, times=6):
    """Call from several threads, each with its own connection, and return what they got."""
    results = []
    barrier = threading.Barrier(times)

    def call():
        barrier.wait()
        results.append(action())
        connection.close()

    threads = [threading.Thread(target=call) for _ in range(times)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(results) == times
    return results


def raising(error):
    def work(domain, params, progress):
        raise error

    return work


def test_a_double_click_starts_one_job(domain, analyst):
    started = at_once(lambda: jobs.start(ANALYSE, domain, {"given": [("Clean", 1)]}, analyst))
    assert set(started) == {Job.objects.get(user=analyst)}


def test_the_same_analysis_is_queued_again_behind_a_new_import(domain, running):
    jobs.start(IMPORT, domain, {})
    assert jobs.start(ANALYSE, domain, {}) != running


def test_only_one_worker_wins_a_job(domain):
    job = jobs.start(ANALYSE, domain, {})
    assert at_once(lambda: jobs.claim(job.pk)).count(job) == 1


def test_jobs_of_a_domain_run_one_at_a_time_and_in_order(domain):
    first, second = jobs.start(IMPORT, domain, {}), jobs.start(ANALYSE, domain, {})
    assert jobs.claim(second.pk) is None
    claimed = jobs.claim(first.pk)
    assert jobs.claim(second.pk) is None
    jobs.run(claimed, lambda *_: {})
    assert jobs.claim(second.pk) == second


def test_other_domains_do_not_wait(running):
    other = Domain.objects.create(name="Cafes", slug="cafes")
    assert jobs.claim(jobs.start(ANALYSE, other, {}).pk)


def test_a_queued_job_is_cancelled_at_once_and_the_next_is_sent(domain):
    first, second = jobs.start(IMPORT, domain, {}), jobs.start(ANALYSE, domain, {})
    assert fresh(second).sent is None
    jobs.cancel(first)
    assert first.status == "cancelled"
    assert jobs.claim(first.pk) is None
    assert fresh(second).sent


def test_cancelling_a_finished_job_changes_nothing(running):
    jobs.run(running, lambda *_: {"reviews": 3})
    jobs.cancel(running)
    assert (running.status, running.result) == ("done", {"reviews": 3})


def test_an_input_error_becomes_the_jobs_error(running):
    with pytest.raises(InputError):
        jobs.run(running, raising(InputError("Import some reviews first.")))
    assert (fresh(running).status, fresh(running).error) == ("failed", "Import some reviews first.")


def test_an_unexpected_error_keeps_its_details_from_the_user(running):
    with pytest.raises(KeyError):
        jobs.run(running, raising(KeyError("internal")))
    assert fresh(running).status == "failed"
    assert "internal" not in fresh(running).error


def test_stopping_the_server_does_not_use_up_an_attempt(running):
    with pytest.raises(KeyboardInterrupt):
        jobs.run(running, raising(KeyboardInterrupt()))
    assert (fresh(running).status, fresh(running).attempts) == ("queued", 0)


def test_a_job_that_keeps_dying_fails_with_a_reason(running):
    for _ in range(jobs.MAX_ATTEMPTS - 1):
        jobs.abandon(running)
        running = jobs.claim(running.pk)
    jobs.abandon(running)
    assert fresh(running).status == "failed"
    assert "died 3 times" in fresh(running).error


def test_a_cancelled_job_that_dies_is_not_run_again(running):
    jobs.cancel(running)
    jobs.abandon(running)
    assert fresh(running).status == "cancelled"


def test_an_attempt_given_up_for_dead_is_stopped_and_changes_nothing(running):
    jobs.abandon(running)
    jobs.claim(running.pk)
    with pytest.raises(Cancelled):
        jobs.run(running, lambda _, __, progress: wait_for(lambda: progress("Late")))
    assert (fresh(running).status, fresh(running).stage) == ("running", "")


def test_a_quiet_job_that_turns_out_alive_is_left_running(running):
    def work(domain, params, progress):
        Job.objects.update(heartbeat=long_ago())
        jobs.recover()
        return {}

    jobs.run(running, work)
    assert fresh(running).status == "done"


def test_a_message_is_sent_again_only_when_it_may_be_lost(domain):
    job = jobs.start(ANALYSE, domain, {})
    sent = fresh(job).sent
    jobs.send_due()
    assert fresh(job).sent == sent
    Job.objects.update(sent=long_ago())
    jobs.send_due()
    assert fresh(job).sent > sent


def test_a_command_waits_for_the_running_job(domain, running):
    stages = []

    def progress(stage, done=0, total=0):
        stages.append(stage)
        jobs.run(running, lambda *_: {})

    assert jobs.run_here(IMPORT, domain, {"n": 1}, lambda _, params, __: params, progress) == {
        "n": 1
    }
    assert stages == ["Waiting for another job on Hotels"]


def test_workers_wait_for_a_command_but_it_does_not_wait_for_queued_jobs(domain):
    queued = jobs.start(ANALYSE, domain, {})
    result = jobs.run_here(IMPORT, domain, {}, lambda *_: {"claimed": bool(jobs.claim(queued.pk))})
    assert result == {"claimed": False}


def test_a_killed_command_does_not_block_the_next(domain):
    killed = domain.jobs.create(
        kind=IMPORT, in_command=True, status="running", started=long_ago(), heartbeat=long_ago()
    )
    jobs.run_here(IMPORT, domain, {}, lambda *_: {})
    assert fresh(killed).status == "failed"


def test_ctrl_c_cancels_a_commands_job(domain):
    with pytest.raises(KeyboardInterrupt):
        jobs.run_here(IMPORT, domain, {}, raising(KeyboardInterrupt()))
    assert Job.objects.get().status == "cancelled"
