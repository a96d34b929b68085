"""What every command shares: errors without tracebacks, and progress on standard error."""

import os
import signal
import sys
import time
from collections.abc import Callable
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from mining.errors import InputError
from mining.progress import Progress, silent
from mining.services import outages


class PrintedProgress:
    """Prints a line when a stage begins, and then at most one in each interval."""

    def __init__(self, write: Callable[[str], object], interval: float = 5) -> None:
        self._write = write
        self._interval = interval
        self._stage = ""
        self._printed = 0.0

    def __call__(self, stage: str, done: float = 0, total: float = 0) -> None:
        now = time.monotonic()
        if stage == self._stage and (not done or now - self._printed < self._interval):
            return
        self._stage, self._printed = stage, now
        amount = f"{done / total:.0%}" if total else f"{done:,.0f}"
        self._write(f"{stage}: {amount}" if done else stage)


class Command(BaseCommand):
    progress: Progress
    # The checks import every page and endpoint, which a command does not need.
    requires_system_checks = ()
    suppressed_base_arguments = {  # noqa: RUF012
        "--version",
        "--settings",
        "--pythonpath",
        "--no-color",
        "--force-color",
    }

    def execute(self, *args: Any, **options: Any) -> str | None:
        self.progress = PrintedProgress(self._note) if options["verbosity"] else silent
        try:
            return super().execute(*args, **options)
        except InputError as error:
            raise CommandError(str(error)) from error
        except Exception as error:
            if outage := outages.explain(error):
                raise CommandError(f"{outage} ({str(error).strip()})") from error
            raise

    def run_from_argv(self, argv: list[str]) -> None:
        # Stopping by SIGTERM then cleans up just as Ctrl-C does.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            super().run_from_argv(argv)
            sys.stdout.flush()
        except KeyboardInterrupt:
            sys.exit(128 + signal.SIGINT)
        except BrokenPipeError:
            # Python flushes once more at exit, and would complain of the same pipe.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(128 + signal.SIGPIPE)

    def _note(self, line: str) -> None:
        self.stderr.write(line, style_func=str)
