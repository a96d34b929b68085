"""Time the summary, evidence and report pages over HTTP, at a file's size and at ten times it.

python -m benchmarks.pages [REVIEWS_FILE] [--domain NAME] [--rounds N] [--times N]

The file is analysed first, unless KPA_DATA_DIR holds its domain, analysed. Everything is measured
on a copy of that folder's SQLite database, which grows to about 3 GB for the hotels. Businesses get
invented regions and reviews an invented column, so that those filters are timed too. Each request
draws its own business, key point and filters, and no page is cached.
"""

import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote
from urllib.request import Request, urlopen

import django
import numpy as np
from django.core.management import call_command

from benchmarks.commands import HOTELS, copy
from tests.processes import MANAGE

TARGET_MS, LARGE_TARGET_MS = 200, 500
REGIONS = 8
FILTERS = (
    "",
    "",
    "stars=1&stars=2",
    "from={year}-01-01",
    "region={region}",
    "column.trip=family&stars=4&stars=5&to={year}-12-31",
)
PAGES = {
    "Overview": "?",
    "Businesses": "businesses/?sort=-stars&",
    "A business": "businesses/{business}/?",
    "A key point": "key-points/{key_point}/?",
    "A business's key point": "businesses/{business}/key-points/{key_point}/?",
    "A group's sentences": "sentences/?key_point={key_point},{other_point}&bare=out&",
    "Unmatched sentences": "unmatched/?polarity=negative&page=3&",
    "Unmatched reviews": "unmatched/reviews/?",
    "Ranking": "reports/ranking/?key_point={key_point}&",
    "Ranking of regions": "reports/ranking/?by=region&key_point={key_point},{other_point}&",
    "One against the rest": "reports/compare/?side=business:{business}&",
    "Four sides": "reports/compare/?side=business:{business}&side=business:{other}"
    "&side=region:{region}&side=rest&",
    "Trends": "reports/trends/?key_point={key_point}&",
    "A business's trend": "reports/trends/?business={business}&key_point={key_point}&",
    "What changed": "reports/changes/?",
    "Low ratings": "reports/ratings/?",
    "Conflicting views": "reports/conflicts/?",
}


def prepared(file: Path, name: str) -> Any:
    from django.db.models import F

    from mining.models import Review
    from mining.services import bundles, domains, preparing

    call_command("migrate", verbosity=0)
    domain = domains.find(name)
    if not (domain and domain.analysis):
        with TemporaryDirectory() as out:
            command = [*MANAGE, "analyze", str(file), "--domain", name, "--out", out]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    domain = domains.get_or_create(name)
    for region in range(REGIONS):
        own = domain.businesses.alias(part=F("pk") % REGIONS).filter(part=region)
        own.update(region=f"Region {region}")
    reviews = Review.objects.filter(business__domain=domain).alias(part=F("pk") % 3)
    for part, trip in enumerate(("family", "business")):
        reviews.filter(part=part).update(extras={"trip": trip})
    domain.kept_columns = ["trip"]
    domain.save()
    preparing.prepare(domain.analysis, bundles.load(domain.analysis.bundle))
    return domain


def addresses(domain: Any, page: str, rounds: int) -> Iterator[str]:
    from mining.models import Review

    random = Random(page)
    businesses = list(domain.analysis.summaries.values_list("business", flat=True))
    points = list(
        domain.analysis.key_point_set.entries.values_list("wording__key_point", flat=True)
    )
    regions = sorted(set(domain.businesses.values_list("region", flat=True)))
    dated = Review.objects.filter(business__in=businesses[:20], date__isnull=False)
    years = [day.year for day in dated.values_list("date", flat=True)[:500]] or [2020]
    for turn in range(rounds):
        business, other = random.sample(businesses, 2)
        key_point, other_point = random.sample(points, 2)
        yield f"/domains/{quote(domain.slug)}/" + (page + FILTERS[turn % len(FILTERS)]).format(
            business=business,
            other=other,
            key_point=key_point,
            other_point=other_point,
            year=random.choice(years),
            region=quote(random.choice(regions)),
        )


@contextmanager
def serving() -> Iterator[str]:
    with subprocess.Popen([*MANAGE, "serve", "--port", "0"], stdout=subprocess.PIPE) as server:
        try:
            yield server.stdout.readline().decode().split()[4].rstrip("/")
        finally:
            server.terminate()


def measure(domain: Any, rounds: int, target: int) -> bool:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from kpa_server.accounts.models import User
    from mining.access import Role

    client = Client(SERVER_NAME="localhost")
    user, _ = User.objects.get_or_create(username="benchmark", role=Role.ANALYST)
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    headers = {"Cookie": client.cookies.output(attrs=[], header="", sep=";").strip()}
    domain.analysis.refresh_from_db()
    print(f"\n{domain.analysis.reviews:,} reviews, {domain.businesses.count():,} businesses")
    with serving() as base:

        def fetch(address: str) -> float:
            began = time.perf_counter()
            with urlopen(Request(base + address, headers=headers)) as answer:  # noqa: S310
                answer.read()
                if answer.url != base + address:
                    sys.exit(f"{address} led to {answer.url}")
            return 1000 * (time.perf_counter() - began)

        print(f"The first page after a restart: {fetch(next(addresses(domain, '?', 1))):.0f} ms")
        print(f"{'Page':<24}{'median':>8}{'p95':>8}{'queries':>9}")
        slowest = 0.0
        for name, page in PAGES.items():
            asked = list(addresses(domain, page, rounds))
            median, p95 = np.percentile([fetch(address) for address in asked], [50, 95])
            with CaptureQueriesContext(connection) as queries:
                client.get(asked[0])
            print(f"{name:<24}{median:>8.0f}{p95:>8.0f}{len(queries):>9}", flush=True)
            slowest = max(slowest, p95)
    print(f"Slowest p95: {slowest:.0f} ms, against a target of {target} ms")
    return slowest <= target


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?", default=HOTELS)
    parser.add_argument("--domain", default="hotels")
    parser.add_argument("--rounds", type=int, default=40, help="requests for each page")
    parser.add_argument("--times", type=int, default=10, help="1 leaves out the larger size")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        if original := os.environ.get("KPA_DATA_DIR"):
            copy(Path(original), Path(folder))
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("CELERY_BROKER_URL", None)
        os.environ |= {"KPA_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "kpa_server.settings"}
        django.setup()
        from benchmarks.copies import multiply
        from mining.services import ledgers

        domain = prepared(options.file, options.domain)
        met = measure(domain, options.rounds, TARGET_MS)
        if options.times > 1:
            multiply(domain.analysis, options.times)
            began = time.perf_counter()
            ledgers.of(domain.analysis)
            print(f"\nThe job adds the copies to the ledger in {time.perf_counter() - began:.0f} s")
            met &= measure(domain, options.rounds, LARGE_TARGET_MS)
    sys.exit(0 if met else "A target was missed.")


if __name__ == "__main__":
    main()
