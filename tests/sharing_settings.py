"""Settings for real workers whose jobs have small shards, and wait until a helper has done four.

KPA_TEST_MARKS is a folder for their signs to each other. KPA_TEST_HELPER_ENCODE and _MATCH may
name a signal that a helper sends itself at its fifth shard.
"""

import os
import signal
import sys
import time
from pathlib import Path

from django.apps import AppConfig

from kpa_server.settings import *  # noqa: F403
from kpa_server.settings import DATABASES, INSTALLED_APPS

DATABASES["default"]["NAME"] = os.environ["KPA_TEST_DATABASE_NAME"]
INSTALLED_APPS = [*INSTALLED_APPS, f"{__name__}.SmallShards"]
REVIEWS_PER_BATCH = int(os.environ["KPA_TEST_REVIEWS_PER_BATCH"])


class SmallShards(AppConfig):
    name = "tests"

    def ready(self):
        if {"run_job", "run_shards"} & set(sys.argv):
            from mining.services import sentences
            from mining.services.shards import crew, payloads

            sentences.REVIEWS_PER_BATCH = REVIEWS_PER_BATCH
            crew.INVITE_AFTER_SECONDS = 0.01
            payloads.work_of = in_step(payloads.work_of)


def in_step(work_of):
    def wrapped(task, models, params):
        work, batches = work_of(task, models, params), []
        helped = Path(os.environ["KPA_TEST_MARKS"], task)

        def as_job(batch):
            while not helped.exists():
                time.sleep(0.05)
            return work(batch)

        def as_helper(batch):
            batches.append(batch)
            if len(batches) == 5:
                helped.touch()
                if fate := os.environ.get(f"KPA_TEST_HELPER_{task.upper()}"):
                    os.kill(os.getpid(), signal.Signals[fate])
            return work(batch)

        return as_job if "run_job" in sys.argv else as_helper

    return wrapped
