"""The `kpa` command: Django's own, on a data folder that it prepares first."""

import os
import sys

import django
from django.conf import settings
from django.core.management import execute_from_command_line
from django.db import OperationalError

from kpa_server import data_dir

# These need no tables, or are how a developer looks after them.
UNPREPARED = {"help", "version", "check", "makemigrations", "migrate", "showmigrations"}
ONLY_ASKING = {"-h", "--help", "--version"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "kpa_server.settings"
    # Results are UTF-8 in any locale, as the files that commands write are.
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    arguments = sys.argv[1:] or ["help"]
    try:
        django.setup()
        if arguments[0] not in UNPREPARED and ONLY_ASKING.isdisjoint(arguments):
            data_dir.migrate(settings.DATA_DIR)
    except OSError as error:
        sys.exit(f"Cannot prepare the data folder ({error}). Set KPA_DATA_DIR to a writable one.")
    except OperationalError as error:
        sys.exit(f"Cannot open the database: {str(error).strip()}")
    except KeyboardInterrupt:
        sys.exit(130)
    execute_from_command_line()
