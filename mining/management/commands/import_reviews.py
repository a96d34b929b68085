import json
from argparse import ArgumentParser
from typing import Any

from django.utils.module_loading import import_string

from mining.formats.reports import describe, require_reviews
from mining.management import base, importing
from mining.models import Domain, Job
from mining.services import domains, jobs, overview
from mining.services.imports import overlap, running


class Command(base.Command):
    help = "Import review files into a domain."

    def add_arguments(self, parser: ArgumentParser) -> None:
        importing.add_import_arguments(parser)
        parser.add_argument(
            "--dry-run", action="store_true", help="store nothing; print one JSON line a review"
        )
        parser.add_argument(
            "--no-match",
            action="store_true",
            help="do not match the new reviews to an analysed domain's key points",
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
        if overview.reviews_changed(domain) and not options["no_match"]:
            self._match(domain)

    def _match(self, domain: Domain) -> None:
        # Named, so that an import which matches nothing does not load the model libraries.
        work = import_string("mining.services.analysis.run_job")
        params = running.following(domain)
        result = jobs.run_here(Job.Kind.ANALYSE, domain, params, work, self.progress)
        self.progress(f"The summaries now count {result['reviews']:,} reviews")
        domain.refresh_from_db()
        if domain.analysis and domain.analysis.drift.get("dropped"):
            self.stdout.write("The key points cover the new reviews less well. Mine them again.")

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
                } | ({"extras": dict(review.extras)} if reading.layout.kept_columns else {})
                # Escaped to ASCII, so that no terminal's encoding and no line splitter can hurt it.
                self.stdout.write(json.dumps(line))
        require_reviews(readings)
        importing.print_reports(options, map(describe, readings))
