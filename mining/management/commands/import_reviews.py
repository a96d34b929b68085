import json
from argparse import ArgumentParser
from typing import Any

from mining.formats.reports import describe, require_reviews
from mining.management import base, importing
from mining.services import domains
from mining.services.imports import overlap


class Command(base.Command):
    help = "Import review files into a domain."

    def add_arguments(self, parser: ArgumentParser) -> None:
        importing.add_import_arguments(parser)
        parser.add_argument(
            "--dry-run", action="store_true", help="store nothing; print one JSON line a review"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["dry_run"]:
            self._dry_run(options)
            return
        domain = importing.import_from_options(options, self.progress)
        record = domain.imports.latest("changed")
        self.stdout.write(
            f"{record.added:,} added, {record.updated:,} updated, {record.unchanged:,} already "
            f"there, {record.skipped:,} skipped."
        )

    def _dry_run(self, options: dict[str, Any]) -> None:
        domain = domains.find(options["domain"])
        readings = importing.open_readings(options, domain, self.progress)
        for reading in readings:
            if domain:
                overlap.align(domain, reading)
            for review in reading.reviews(self.progress):
                line = {
                    "business": review.business,
                    "stars": review.stars,
                    "date": review.date and review.date.isoformat(),
                    "text": review.text,
                }
                # Escaped to ASCII, so that no terminal's encoding and no line splitter can hurt it.
                self.stdout.write(json.dumps(line))
        require_reviews(readings)
        importing.print_reports(options, map(describe, readings))
