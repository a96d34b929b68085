"""An installation whose every process can be killed and started again."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from benchmarks.commands import MANAGE

QUEUES = ("interactive", "default", "gpu")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Service:
    def __init__(self, command: list[Any], log: Path, **options: Any) -> None:
        self._command, self._log, self._options = list(map(str, command)), log, options
        self.start()

    def start(self) -> None:
        with self._log.open("a") as log:
            self._process = subprocess.Popen(
                self._command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self._options
            )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def family(self) -> list[psutil.Process]:
        if not self.alive:
            return []
        parent = psutil.Process(self._process.pid)
        return [parent, *parent.children(recursive=True)]

    def kill(self) -> None:
        """With all its children, as a power cut would but for the system's own cache."""
        family = self.family()
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._process.wait()
        psutil.wait_procs(family[1:], timeout=1)


class Installation:
    def __init__(self, folder: Path) -> None:
        self.folder, self.services = folder, dict[str, Service]()
        self.revived: list[str] = []
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        others = {"DATABASE_URL", "CELERY_BROKER_URL"}
        self.env = {name: value for name, value in os.environ.items() if name not in others}
        self.env["KPA_DATA_DIR"] = str(folder / "data")

    def start_servers(self) -> None:
        """PostgreSQL with its default durability, and a Redis that forgets everything."""
        programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
        home, database, broker = self.folder / "postgres", free_port(), free_port()
        home.mkdir()
        owner: dict[str, Any] = {"cwd": home}
        if os.geteuid() == 0:
            self.folder.chmod(0o755)
            subprocess.run(["chown", "postgres", home], check=True)  # noqa: S607
            owner["user"] = "postgres"
        create = [programs / "initdb", "-D", home, "-U", "kpa", "-A", "trust", "-E", "UTF8"]
        subprocess.run(create, stdout=subprocess.DEVNULL, check=True, **owner)
        serve = [programs / "postgres", "-D", home, "-h", "127.0.0.1", "-p", database, "-k", ""]
        self._add("database", serve, **owner)
        redis = ["redis-server", "--bind", "127.0.0.1", "--port", broker, "--save", ""]
        self._add("broker", redis, cwd=self.folder)
        self.env["DATABASE_URL"] = f"postgres://kpa@127.0.0.1:{database}/postgres"
        self.env["CELERY_BROKER_URL"] = f"redis://127.0.0.1:{broker}/0"
        time.sleep(2)

    def start_kpa(self) -> None:
        kpa = [sys.executable, MANAGE]
        self._add("web", [*kpa, "serve", "--no-workers", "--port", self.port], env=self.env)
        for queue in QUEUES:
            self._add(queue, [*kpa, "worker", queue], env=self.env)

    def run_for(self, seconds: float) -> None:
        """Be the service manager: a process that starts while the database is down exits."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            time.sleep(0.2)
            for name, service in self.services.items():
                if not service.alive:
                    self.revived.append(name)
                    service.start()

    def run(self, *arguments: Any) -> str:
        command = [sys.executable, MANAGE, *map(str, arguments)]
        ran = subprocess.run(command, env=self.env, capture_output=True, text=True, check=False)
        if ran.returncode:
            sys.exit(ran.stderr)
        return ran.stdout.strip()

    def call(self, module: str, call: str) -> str:
        """Run a function inside the installation, and return what it printed."""
        return self.run("shell", "--no-imports", "-c", f"import {module}; {module}.{call}")

    def _add(self, name: str, command: list[Any], **options: Any) -> None:
        self.services[name] = Service(command, self.folder / f"{name}.log", **options)


@contextmanager
def installed(keep: Path | None = None) -> Iterator[Installation]:
    """On a disk, which /tmp need not be."""
    with TemporaryDirectory(prefix="kpa-benchmark-", dir="/var/tmp") as scratch:
        if keep:
            keep.mkdir(parents=True, exist_ok=True)
        installation = Installation(keep or Path(scratch))
        try:
            yield installation
        finally:
            for service in reversed(installation.services.values()):
                service.kill()
