"""The options and the work that `import_reviews` and `analyze` share."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from mining.formats import reports
from mining.formats.dates import ORDERS
from mining.formats.options import NO_COLUMN, Options
from mining.formats.readings import open_files
from mining.formats.reviews import Reading
from mining.formats.sources import Source
from mining.models import Domain
from mining.progress import Progress
from mining.services import deleting, domains, imports

COLUMNS = {
    "business": "the business's name",
    "business-id": "the business's id",
    "stars": "the rating",
    "date": "the date",
    "id": "the review's id",
}


def add_import_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="CSV, TSV, XLSX, JSON or JSON Lines, also gzipped"
    )
    parser.add_argument("--domain", required=True, metavar="NAME", help="created if it is new")
    add = parser.add_argument_group(
        "reading the files (all of it is recognised by default)"
    ).add_argument
    add(
        "--text-column",
        action="append",
        dest="text_columns",
        metavar="COLUMN",
        help="holds the text; repeat it to join several",
    )
    for role, holds in COLUMNS.items():
        add(f"--{role}-column", metavar="COLUMN", help=f"holds {holds}, or '{NO_COLUMN}'")
    add(
        "--keep-column",
        action="append",
        dest="kept_columns",
        metavar="COLUMN",
        help=f"keep it to filter by, such as a city; may be repeated, or '{NO_COLUMN}'",
    )
    add("--scale", type=int, metavar="N", help="the highest possible rating, such as 5, 10 or 50")
    add("--date-order", choices=ORDERS, help="how to read 01/02/2026")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1251")
    add("--business", metavar="NAME", help="put every review under this one business")
    add(
        "--export-date",
        type=date.fromisoformat,
        metavar="YYYY-MM-DD",
        help="the day from which '3 months ago' is counted",
    )
    add(
        "--category",
        action="append",
        dest="categories",
        metavar="NAME",
        help="with Yelp's business file, keep only this category; may be repeated",
    )


def open_readings(
    options: Mapping[str, Any], domain: Domain | None, progress: Progress
) -> list[Reading]:
    given = Options().updated(options)
    files = [(Source.at(path), given) for path in options["files"]]
    return open_files(files, domain.import_mapping if domain else {}, progress)


def import_from_options(options: Mapping[str, Any], progress: Progress) -> Domain:
    """Import into the named domain, and say how it went. A failure leaves no new domain."""
    existing = domains.find(options["domain"])
    readings = open_readings(options, existing, progress)
    domain = existing or domains.get_or_create(options["domain"], options.get("sandbox", False))
    try:
        record = imports.import_now(domain, readings, progress)
    except BaseException:
        # Another command may have taken up the new domain meanwhile.
        if not (existing or domain.imports.exists() or domain.jobs.active().exists()):
            deleting.delete(domain)
        raise
    print_reports(options, record.reports)
    domain.refresh_from_db()
    return domain


def print_reports(options: Mapping[str, Any], described: Iterable[dict[str, Any]]) -> None:
    if options.get("verbosity", 1):
        stderr = options.get("stderr") or sys.stderr
        for report in described:
            print(*reports.lines(report), sep="\n", file=stderr)
