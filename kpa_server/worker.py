"""One of `serve`'s workers: `python -m kpa_server.worker QUEUE`."""

import os
import signal
import sys
import threading
import warnings

from celery.exceptions import SecurityWarning

from kpa_server.celery import app


def stop_with_parent() -> None:
    """Standard input is a pipe from `serve`, which closes however that ends, even by kill -9."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    os.killpg(os.getpid(), signal.SIGTERM)


def main(queue: str) -> None:
    # Django's checks would load every page and endpoint into each idle worker.
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    if queue == "interactive":
        # Threads that wait for each other make small products slow while a job has the cores.
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # In a container Celery would advise `--uid`, which `serve` lacks, once for each worker.
    warnings.simplefilter("ignore", SecurityWarning)
    threading.Thread(target=stop_with_parent, daemon=True).start()
    app.start(
        [
            "--quiet",
            "worker",
            f"--queues={queue}",
            f"--hostname={queue}@%h",
            "--without-gossip",
            "--without-mingle",
            "--without-heartbeat",
        ]
    )


if __name__ == "__main__":
    main(sys.argv[1])
