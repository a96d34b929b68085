"""What a worker does again and again beside its tasks, through any outage."""

import logging
import threading
import time
from collections.abc import Callable
from typing import NoReturn

from django.db import connection

from mining.services import outages

logger = logging.getLogger(__name__)


def start(what: str, chore: Callable[[], object], seconds: float) -> None:
    threading.Thread(target=repeat, args=(what, chore, seconds), daemon=True).start()


def repeat(what: str, chore: Callable[[], object], seconds: float) -> NoReturn:
    """A failure is logged when it begins or changes, not at each try."""
    failure = ""
    while True:
        try:
            chore()
            failure = ""
        except Exception as error:
            if failure != (failure := " ".join(repr(error).split())):
                traceback = not outages.foreseen(error)
                logger.warning("Cannot %s; still trying: %s", what, failure, exc_info=traceback)
            connection.close()
        time.sleep(seconds)
