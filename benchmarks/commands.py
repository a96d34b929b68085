"""Measuring one of the product's commands in a process of its own, on a data folder."""

import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

MANAGE = Path(__file__).parents[1] / "manage.py"
REVIEWS = MANAGE.parents[1] / "shared/data/reviews"
HOTELS, RESTAURANTS = REVIEWS / "hotels.csv.gz", REVIEWS / "restaurants.csv.gz"


def measured(data: Path, name: str, *arguments: str | Path) -> tuple[str, str]:
    """Its time and peak memory, start-up included, and what it printed."""
    command = [sys.executable, MANAGE, name, *arguments, "-v0"]
    environment = os.environ | {"KPA_DATA_DIR": str(data)}
    start = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name} failed")
    return f"{time.perf_counter() - start:.1f} s, {usage.ru_maxrss / 1024:,.0f} MB", printed


def copy(original: Path, folder: Path) -> None:
    """A data folder on SQLite. Stored files never change, so links to them will do."""
    shutil.copytree(original / "files", folder / "files", copy_function=os.link)
    with (
        closing(sqlite3.connect(original / "kpa.sqlite3")) as source,
        closing(sqlite3.connect(folder / "kpa.sqlite3")) as target,
    ):
        source.backup(target)
