"""One of `serve`'s workers: `python -m kpa_server.worker QUEUE`."""

import os
import signal
import sys
import threading

from kpa_server.celery import app


def stop_with_parent() -> None:
    """Standard input is a pipe from `serve`, which closes however that ends, even by kill -9."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    os.killpg(os.getpid(), signal.SIGTERM)


def main(queue: str) -> None:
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
