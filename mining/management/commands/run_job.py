from argparse import ArgumentParser
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.utils.module_loading import autodiscover_modules, import_string

from mining import children
from mining.errors import InputError
from mining.management import base
from mining.models import Domain, Job
from mining.progress import Progress
from mining.services import jobs
from mining.tasks import HANDLERS


class Command(base.Command):
    help = "Do a job that a worker has claimed. Workers run this; people do not need to."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job", type=int)
        parser.add_argument("started", type=datetime.fromisoformat, help="names the attempt")

    def handle(self, *args: Any, **options: Any) -> None:
        children.stop_with_parent()
        job = Job.objects.filter(
            pk=options["job"], status=Job.Status.RUNNING, started=options["started"]
        ).first()
        if job is None:
            raise InputError(f"That attempt at job {options['job']} is over.")

        def work(domain: Domain, params: dict[str, Any], progress: Progress) -> dict[str, Any]:
            # Loading the model libraries is slow, so the heartbeat must be going by then.
            # Other apps add their kinds to HANDLERS in their own `tasks`.
            autodiscover_modules("tasks")
            handler: jobs.Handler = import_string(HANDLERS[job.kind])
            return handler(domain, params, progress)

        # The job's row has the message, and the log has any other error's traceback.
        with suppress(Exception):
            jobs.run(job, work)
