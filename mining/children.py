"""Child processes that end with their parent, however that ends: even by kill -9.

A child's standard input is a pipe from its parent, which the system closes when the parent dies.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable

GRACE_SECONDS = 10


def start_command(*arguments: object) -> subprocess.Popen[bytes]:
    """Start a management command that calls `stop_with_parent`."""
    command = [sys.executable, "-P", "-m", "django", *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE)


def stop_with_parent(send: Callable[[int, int], None] = os.kill) -> None:
    """With `os.killpg`, this process takes its own children along."""

    def watch() -> None:
        while os.read(sys.stdin.fileno(), 1):
            pass
        send(os.getpid(), signal.SIGTERM)
        time.sleep(GRACE_SECONDS)
        send(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
