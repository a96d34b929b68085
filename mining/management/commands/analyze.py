from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from mining.errors import InputError
from mining.formats.key_points import read_key_points
from mining.kpa.presets import PRESETS
from mining.management import base
from mining.management.importing import add_import_arguments, import_from_options
from mining.models import Job
from mining.neural.profiles import PROFILES
from mining.services import analysis, exports, jobs, key_points, summaries


class Command(base.Command):
    help = (
        "Import reviews, mine key points, match every review, and write the summaries to a folder."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_import_arguments(parser)
        parser.add_argument(
            "--out", required=True, type=Path, metavar="DIR", help="created if it is new"
        )
        parser.add_argument(
            "--key-points",
            type=Path,
            metavar="FILE",
            help="a CSV of key_point,polarity to use instead of mining",
        )
        parser.add_argument(
            "--profile",
            choices=PROFILES,
            help="by default the domain's own, else fast on a CPU and thorough on a GPU",
        )
        parser.add_argument("--preset", choices=PRESETS, default="default", help="how to mine")

    def handle(self, *args: Any, **options: Any) -> None:
        params = {"mine": True, "preset": options["preset"], "profile": options["profile"]}
        if options["key_points"]:
            params |= {"mine": False, "key_points": read_key_points(options["key_points"])}
        folder: Path = options["out"]
        try:
            # Better to hear of it now than after the analysis.
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
        except OSError as error:
            raise InputError(f"Cannot write to the folder {folder}: {error.strerror}.") from error

        domain = import_from_options(options, self.progress)
        result = jobs.run_here(Job.Kind.ANALYSE, domain, params, analysis.run_job, self.progress)
        self.progress("Writing the files")
        finished = domain.analyses.get(pk=result["analysis"])
        exports.write_all(finished, folder)
        self._print(summaries.summary_of(finished), folder)
        if offered := key_points.offered(finished.domain):
            self.stdout.write(
                f"The approved key points were kept. Newly mined ones are version {offered.version}"
                ": the editor shows which of them are new."
            )

    def _print(self, summary: summaries.Summary, folder: Path) -> None:
        for heading, shares in (("Positive", summary.positive), ("Negative", summary.negative)):
            if shares:
                rows = [f"{share.percent:6.1f}%  {share.wording.text}" for share in shares[:10]]
                self.stdout.write("\n".join([f"{heading} key points", *rows, "\n"]))
        if foreign := summary.analysis.foreign_reviews:
            self.stdout.write(f"Not in English, so not analysed and in no percentage: {foreign:,}.")
        for note in summary.notes:
            self.stdout.write(note)
        self.stdout.write(
            f"Reviews: {summary.reviews:,}. Businesses: {summary.businesses:,}. "
            f"Key points: {len(summary.shares)}. "
            f"Review coverage: {summary.analysis.coverage:.1%}.\n"
            f"Profile: {summary.analysis.bundle.profile}.\n"
            f"Wrote {', '.join(exports.FILES)} to {folder}."
        )
