import signal
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings

from kpa_server import supervisor
from mining.errors import InputError
from mining.management import base


class Command(base.Command):
    help = "Run workers without the web server, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "queues",
            nargs="*",
            metavar="QUEUE",
            help="interactive, default or gpu: a worker for each that is named; default all three",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        known = list(settings.CELERY_TASK_QUEUES)
        queues = options["queues"] or known
        if unknown := [queue for queue in queues if queue not in known]:
            raise InputError(f"There is no queue “{unknown[0]}”. Choose from: {', '.join(known)}.")
        # A script's background processes are started with SIGINT ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        supervisor.declare_queues()
        with suppress(KeyboardInterrupt), supervisor.running(queues) as workers:
            self.stdout.write(f"Workers are running for: {', '.join(queues)} (Ctrl-C stops them)")
            self.stdout.flush()
            supervisor.watch(workers)
