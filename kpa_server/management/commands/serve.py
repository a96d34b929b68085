import gc
import signal
import socket
import threading
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.urls import get_resolver, reverse

from kpa_server import supervisor, web
from kpa_server.accounts.services import setup_key
from mining.management import base
from mining.services import sample


class Command(base.Command):
    help = "Run the web server and the workers, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default=web.LOOPBACK, help="default 127.0.0.1; 0.0.0.0 in a container"
        )
        parser.add_argument(
            "--port", type=int, default=8000, help="default 8000; 0 takes any free one"
        )
        parser.add_argument(
            "--sample", action="store_true", help="load and analyse the invented sample, once"
        )
        parser.add_argument(
            "--no-workers", action="store_true", help="only the web server; see `kpa worker`"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        # A script's background processes are started with SIGINT ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        listener = web.listen(options["host"], options["port"])
        supervisor.declare_queues()
        if options["sample"]:
            sample.load(self.progress)
        server = web.server(listener)
        # Once the views are loaded, or each full collection would walk every library in some
        # unlucky request, and take longer than the page.
        get_resolver().check()
        gc.freeze()
        serving = threading.Thread(target=server.run, daemon=True)
        queues = () if options["no_workers"] else settings.CELERY_TASK_QUEUES
        with suppress(KeyboardInterrupt), supervisor.running(queues) as workers:
            serving.start()
            self.announce(listener)
            supervisor.watch(workers, serving.is_alive)
            raise CommandError("The web server died, so kpa has stopped.")

    def announce(self, listener: socket.socket) -> None:
        address = web.address(listener)
        lines = [f"kpa is running at {address}/ (Ctrl-C stops it)"]
        if key := setup_key():
            link = address + reverse("setup", args=[key])
            lines.append(f"Create the first admin with this one-time link: {link}")
        self.stdout.write("\n".join(lines + web.notes(listener)))
        self.stdout.flush()
