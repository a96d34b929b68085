"""One worker of `serve` or `worker`: `python -m kpa_server.worker QUEUE`."""

import os
import sys
import warnings

from celery.exceptions import SecurityWarning

from kpa_server.celery import app
from mining import children


def main(queue: str) -> None:
    # Django's checks would load every page and endpoint into each idle worker.
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    if queue == "interactive":
        # Threads that wait for each other make small products slow while a job has the cores.
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # In a container Celery would advise `--uid`, which `serve` lacks, once for each worker.
    warnings.simplefilter("ignore", SecurityWarning)
    children.stop_with_parent(os.killpg)
    app.start(
        [
            "--quiet",
            "worker",
            f"--queues={queue}",
            f"--hostname={queue}-{os.getpid()}@%h",
            "--without-gossip",
            "--without-mingle",
            "--without-heartbeat",
        ]
    )


if __name__ == "__main__":
    main(sys.argv[1])
