from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from kpa_server.backups.saving import backup
from mining.management import base


class Command(base.Command):
    help = "Write the database and the files, as of one moment, to one file. kpa may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="an earlier backup of this name is replaced")
        parser.add_argument(
            "--no-vectors",
            dest="vectors",
            action="store_false",
            help="leave out the sentence vectors, which jobs then compute again",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"]
        manifest = backup(path, options["vectors"], self.progress)
        self.stdout.write(f"Wrote {manifest} to {path} ({path.stat().st_size / 1e6:,.1f} MB).")
