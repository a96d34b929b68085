"""Time every page and endpoint that answers a GET, and the quick commands, at two sizes.

python -m benchmarks.routes [FILE] [--vectors DATA_DIR] [--show N]

The larger size is the whole file and a campaign of 20,000 items with 200,000 simulated judgments;
the usual size is a tenth of each. DATA_DIR may hold the file's vectors, and is only read.
"""

import json
import statistics
import time
from argparse import ArgumentParser
from pathlib import Path
from random import Random
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.commands import HOTELS, copy
from benchmarks.faults import people
from benchmarks.faults.installation import Installation, installed
from mining.neural.training.corpus import read_rows
from tests.review_files import table

ITEMS, ROUNDS = 20_000, 3
DOMAIN = ("--domain", "Inns")


def furnish(file: str, items: int) -> None:
    """Runs in the installation: one of everything, grown to size. Prints every address."""
    from annotation.services import control
    from annotation.services.editor import drafts
    from benchmarks.labelling import seed
    from kpa_server.accounts.models import User
    from mining.models import Domain
    from mining.services import key_points
    from tests import addresses, editing, matched
    from tests.conftest import signed_in
    from tests.review_files import bring

    user = User.objects.create(username="timer", role="admin")
    parts, domain = addresses.furnish(user), Domain.objects.get(slug="inns")
    drafts.discard(drafts.current(domain), user)
    bring(domain, Path(file).read_bytes())
    mined = key_points.points(matched.run(domain, mine=True).analysis.key_point_set)
    own = matched.publish(domain, mined).analysis
    campaign = seed(items, items)
    control.review(campaign)
    parts |= {
        "business": [own.summaries.latest("reviews").business_id],
        "key_point": [mined[0].id],
        "analyses/pk": [own.pk],
        "drafts/pk": [editing.started(domain, user).pk],
        "campaigns/pk": [campaign.pk],
        "annotators/pk": [campaign.participants.first().pk],
        "items/pk": [campaign.items.filter(role="regular").first().pk],
        "known-items/pk": [campaign.items.filter(role="check").first().pk],
    }
    found = {
        address: addresses.query_of(address).replace("key_point=1", f"key_point={mined[0].id}")
        for route in addresses.routes()
        for address in addresses.addresses(route, parts)
    }
    cookie = signed_in(user).cookies.output(attrs=[], header="", sep=";").strip()
    print(json.dumps([cookie, found]))


def pages(kpa: Installation, cookie: str, found: dict[str, str]) -> list[tuple[float, float, str]]:
    """The median and the first time, in ms, of each address that answers."""
    opener, timed = build_opener(ProxyHandler({})), []
    for address, query in found.items():
        request = Request(f"{kpa.url}{address}?{quote(query, '=&:')}", headers={"Cookie": cookie})  # noqa: S310
        times = []
        try:
            while len(times) < ROUNDS and sum(times) < 3000:
                began = time.perf_counter()
                with opener.open(request) as answer:
                    answer.read()
                times.append(1000 * (time.perf_counter() - began))
        except HTTPError as error:
            if error.code >= 500:
                raise
        else:
            timed.append((statistics.median(times), times[0], address))
    return sorted(timed, reverse=True)


def commands(kpa: Installation, rows: list[dict[str, str]], items: int) -> None:
    random, texts = Random(0), [row["text"][:80] for row in rows[: items // 2]]
    pairs, answers = kpa.folder / "pairs.csv", kpa.folder / "answers.csv"
    pairs.write_text(table(("sentence", "key_point"), *((it, "Clean rooms") for it in texts)))
    votes = (
        (item, f"{item // 500}-{seat}", int((item % 2) != (random.random() < 0.2)))
        for item in range(items)
        for seat in range(10)
    )
    answers.write_text(table(("item", "annotator", "answer"), *votes))
    for command in (
        ("score", "match", pairs),
        ("agreement", answers, "--out", kpa.folder / "out"),
        ("create_campaign", "Timed", *DOMAIN),
        ("precision", "0.8", *DOMAIN),
        ("model_versions", *DOMAIN),
        ("evaluation_report", *DOMAIN),
        ("doctor",),
        ("prune",),
    ):
        began = time.perf_counter()
        kpa.run(*command)
        print(f"  {command[0]}: {time.perf_counter() - began:.1f} s", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?", default=HOTELS, metavar="FILE")
    parser.add_argument("--vectors", type=Path, metavar="DATA_DIR")
    parser.add_argument("--show", type=int, default=15, help="how many of the slowest")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="for the larger installation")
    options = parser.parse_args()
    whole = read_rows(options.file)
    for step in (10, 1):
        rows, items = whole[::step], ITEMS // step
        with installed(options.keep if step == 1 else None) as kpa:
            if options.vectors:
                copy(options.vectors, kpa.folder / "data")
            file = kpa.folder / "reviews.csv"
            file.write_text(table(list(rows[0]), *(row.values() for row in rows)))
            printed = kpa.call("benchmarks.routes", f"furnish({str(file)!r}, {items})")
            kpa.start_kpa()
            people.call(f"{kpa.url}/health/")
            # For the interactive worker to load its models.
            kpa.run_for(10)
            timed = pages(kpa, *json.loads(printed.splitlines()[-1]))
            quick = sum(median < 200 for median, *_ in timed)
            print(f"\n{len(rows):,} reviews, {items:,} items: {quick} of {len(timed)} under 200 ms")
            for median, first, address in timed[: options.show]:
                print(f"{median:>8.0f} ms (first {first:>6.0f})  {address}")
            commands(kpa, rows, items)


if __name__ == "__main__":
    main()
