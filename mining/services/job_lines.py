"""The server log's two lines for each job. No error's message is in them: it may quote a review."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from mining.errors import Cancelled, InputError
from mining.models import Job

logger = logging.getLogger("mining.jobs")


@contextmanager
def logged(job: Job) -> Iterator[None]:
    name, began = f"Job {job.pk} ({job.kind}, domain {job.domain_id})", time.monotonic()

    def ended(how: str, level: int = logging.INFO, fault: Exception | None = None) -> None:
        logger.log(level, "%s %s after %.1f s", name, how, time.monotonic() - began, exc_info=fault)

    logger.info("%s started, attempt %d", name, job.attempts)
    try:
        yield
    except Cancelled:
        ended("was cancelled")
        raise
    except InputError:
        ended("failed, for the reason on its page,")
        raise
    except KeyboardInterrupt:
        ended("was stopped")
        raise
    except Exception as error:
        # A command shows its own error.
        ended("failed", *(logging.INFO, None) if job.in_command else (logging.ERROR, error))
        raise
    ended("finished")
