"""Settings for a real worker on the tests' database, whose jobs go on until they are let go."""

import os
import time
from pathlib import Path

from django.apps import AppConfig

from kpa_server.settings import *  # noqa: F403
from kpa_server.settings import DATABASES, INSTALLED_APPS

DATABASES["default"]["NAME"] = os.environ["KPA_TEST_DATABASE_NAME"]
INSTALLED_APPS = [*INSTALLED_APPS, f"{__name__}.HeldJobs"]


class HeldJobs(AppConfig):
    name = "tests"

    def ready(self):
        from mining.tasks import HANDLERS

        HANDLERS.update(dict.fromkeys(HANDLERS, f"{__name__}.hold"))


def hold(domain, params, progress):
    progress("Holding", 0, 4)
    while not Path(params["gate"]).exists():
        progress("Holding", 1, 4)
        time.sleep(0.05)
    return {"domain": domain.name}
