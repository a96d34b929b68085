from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from kpa_server.backups.restoring import restore
from mining.management import base


class Command(base.Command):
    help = "Restore a backup into this installation, on either database. Stop kpa first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--replace", action="store_true", help="delete all that the installation holds now"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        manifest = restore(options["file"], options["replace"], self.progress)
        made = manifest.created[:16].replace("T", " ")
        self.stdout.write(f"Restored {manifest}, as of {made} UTC.")
