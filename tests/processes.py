"""Running the real commands in processes of their own."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests import servers

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]


def environment(data_dir):
    """That of an installation of its own, on the kind of database and broker under test."""
    inherited = {name: value for name, value in os.environ.items() if name not in servers.SETTINGS}
    return inherited | servers.of(data_dir) | {"KPA_DATA_DIR": str(data_dir)}


def kpa(data_dir, *arguments):
    """Run a command to its end."""
    command = [*MANAGE, *map(str, arguments)]
    env = environment(data_dir)
    return subprocess.run(command, env=env, capture_output=True, text=True, check=False)


def wait_for(condition, seconds=120):
    """Return the condition's first true value. The limit is only there to end a hung test."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "Gave up waiting"
        time.sleep(0.1)
    return value


@dataclass
class Server:
    process: subprocess.Popen
    data_dir: Path
    url: str  # With no slash at the end.
    setup_url: str


@contextmanager
def serving(data_dir, *options):
    """`serve` on a free port, for a data folder that has no admin yet."""
    command = [*MANAGE, "serve", "--port", "0", *options]
    env = environment(data_dir)
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = process.stdout.readline() + process.stdout.readline()
            url, setup_url = re.findall(r"http://\S+", printed)
            yield Server(process, data_dir, url.rstrip("/"), setup_url)
        finally:
            process.terminate()


@contextmanager
def working(data_dir, *queues, **settings):
    """`kpa worker`, with any further environment variables."""
    command, env = [*MANAGE, "worker", *queues], environment(data_dir) | settings
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline().startswith("Workers are running")
            yield process
        finally:
            process.terminate()
