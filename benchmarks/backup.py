"""Time a backup, a restore and a domain's deletion: python -m benchmarks.backup DATA_DIR

The given folder is only read. Its backup is restored into a temporary folder, on SQLite or in the
empty PostgreSQL database given with --into, and the largest domain is deleted there.
"""

import os
import time
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import numpy as np

from benchmarks.commands import measured


def delete_largest() -> None:
    """Beside a writer that wants the database a hundred times a second, as annotators might."""
    from django.db import connection
    from django.db.models import Count

    from kpa_server.accounts.models import User
    from mining.models import Domain
    from mining.services import deleting

    domain = Domain.objects.annotate(size=Count("businesses__reviews")).latest("size")
    # A backup of a running server has them, and no worker is here to end them.
    domain.jobs.active().update(status="cancelled")
    domain.campaigns.filter(state="running").update(state="paused")
    writer = User.objects.filter(pk=User.objects.create(username="benchmark-writer").pk)

    def delete() -> tuple[float, float]:
        began = time.perf_counter()
        deleting.delete(domain)
        hidden = time.perf_counter() - began
        deleting.resume(wait=True)
        connection.close()
        return hidden, time.perf_counter() - began

    waits = []
    with ThreadPoolExecutor() as pool:
        deletion = pool.submit(delete)
        while not deletion.done():
            began = time.perf_counter()
            writer.update(is_active=len(waits) % 2 == 0)
            waits.append(time.perf_counter() - began)
            time.sleep(0.01)
    hidden, removed = deletion.result()
    usual, longest = np.percentile(waits, [95, 100]) * 1000
    print(f"Deleting {domain.size:,} reviews: hidden in {hidden:.2f} s, removed in {removed:.1f} s")
    print(f"Another writer meanwhile: 95th percentile {usual:.0f} ms, longest {longest:.0f} ms")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--into", default="", metavar="DATABASE_URL")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        file, copy = Path(folder, "backup.zip"), Path(folder, "data")
        print("Backup: {}. {}".format(*measured(options.data, "backup", file)), end="")
        # From here on nothing may reach the given installation's stores.
        os.environ |= {"DATABASE_URL": options.into, "CELERY_BROKER_URL": "", "KPA_STORAGE_URL": ""}
        os.environ |= {"KPA_DATA_DIR": str(copy), "DJANGO_SETTINGS_MODULE": "kpa_server.settings"}
        print("Restore: {}. {}".format(*measured(copy, "restore", file)), end="")
        django.setup()
        delete_largest()


if __name__ == "__main__":
    main()
