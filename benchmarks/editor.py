"""Time the editor's previews over HTTP against a real `serve`, idle and during a long job.

python -m benchmarks.editor REVIEWS_FILE [--domain NAME] [--rounds N]

The file is analysed first, unless KPA_DATA_DIR is set and already holds its domain, analysed. No
question is asked twice, so none is answered from the cache of answers. The domain is matched again,
and its history gains a discarded draft.
"""

import json
import os
import re
import statistics
import subprocess
import time
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote
from urllib.request import Request, urlopen
from uuid import uuid4

import django
from django.core.cache import caches
from django.core.management import call_command

from tests.processes import MANAGE, wait_for

TARGET_SECONDS = 2


class Client:
    def __init__(self, base: str, token: str) -> None:
        self.base, self.token = base, token
        self.seconds: dict[str, list[float]] = defaultdict(list)

    def call(self, method: str, path: str, body: object = None, timed: str = "") -> Any:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        began = time.perf_counter()
        with urlopen(Request(self.base + path, data, headers, method=method)) as answer:  # noqa: S310
            read = answer.read()
        if timed:
            self.seconds[timed].append(time.perf_counter() - began)
        return json.loads(read or "null")


@contextmanager
def installation(file: Path, name: str) -> Iterator[tuple[Client, int]]:
    """A running server, a client of the analysed domain, and the version that readers see."""
    from kpa_server.accounts.models import User
    from kpa_server.accounts.services import create_token
    from mining.access import Role
    from mining.services import domains, summaries

    call_command("migrate", verbosity=0)
    domain = domains.find(name)
    if not (domain and domain.analysis and domain.analysis.opinions):
        with TemporaryDirectory() as out:
            command = [*MANAGE, "analyze", str(file), "--domain", name, "--out", out]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    domain = domains.get_or_create(name)
    analysis = summaries.current_analysis(domain)
    if domain.drafts.filter(closed=None).exists():
        raise SystemExit(f"“{domain}” has an open draft. Publish or discard it first.")
    print(
        f"{domain}: {analysis.sentences:,} sentences, {analysis.matches.count():,} with an opinion,"
        f" {analysis.key_point_set.entries.count()} key points"
    )
    caches["answers"].clear()
    user = User.objects.create_user(f"benchmark-{uuid4().hex[:8]}", uuid4().hex, Role.ANALYST)
    with ExitStack() as stack:
        stack.callback(user.delete)
        command = [*MANAGE, "serve", "--port", "0"]
        server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(server.terminate)
        (address,) = re.findall(r"http://\S+", server.stdout.readline() if server.stdout else "")
        base = f"{address}api/v1/domains/{quote(domain.slug)}/"
        yield Client(base, create_token(user, "benchmark")), analysis.key_point_set.version


def one_round(client: Client, draft: str, points: list[Any], number: int, state: str) -> None:
    """An edit of each kind, the proposals that follow, and a correction with its undoing."""
    random = Random(number)
    point = random.choice(points)
    same_side = [it for it in points if it["polarity"] == point["polarity"] and it != point]
    merged = [it["id"] for it in random.sample(same_side, min(len(same_side), 1))]
    previews: dict[str, dict[str, Any]] = {
        "rephrase": {"ids": [point["id"]], "text": f"{point['text']} On {number + 2} visits."},
        "add": {"text": f"The wait was {number + 2} minutes.", "polarity": "negative"},
        "drop": {"ids": [point["id"]], "reason": "uninformative"},
        "polarity": {"ids": [point["id"]]},
    }
    if merged:
        previews["merge"] = {"ids": [point["id"], *merged]}
    # Each round's correction outdates every answer of the rounds before it.
    found = client.call("GET", f"key-points/{point['id']}/matches/?page_size=1")["results"]
    said = {"sentence": found[0]["sentences"][0]["id"], "key_point": point["id"], "correct": False}
    mark = client.call("POST", "overrides/", said, f"{state} | mark a match")
    try:
        for action, command in previews.items():
            body = {"action": action, **command}
            client.call("POST", f"{draft}effect/", body, f"{state} | {action}")
        client.call("GET", f"{draft}evidence/", timed=f"{state} | evidence")
        client.call("GET", f"{draft}proposals/", timed=f"{state} | proposals")
    finally:
        client.call("DELETE", f"overrides/{mark['id']}/")


def has_begun_matching(client: Client, job: str) -> bool:
    state = client.call("GET", job)
    return bool(state["finished"] or state["stage"].startswith("Matching"))


def measure(client: Client, draft: str, rounds: int) -> None:
    client.call("GET", f"{draft}evidence/", timed="server just started | evidence")
    points = [
        it for it in client.call("GET", "key-points/?page_size=500")["results"] if it["reviews"]
    ]
    for number in range(rounds):
        one_round(client, draft, points, number, "idle")
    job = ""
    for number in range(rounds, 2 * rounds):
        if not job or client.call("GET", job)["finished"]:
            job = f"jobs/{client.call('POST', 'analyses/', {'mine': False})['id']}/"
            wait_for(partial(has_begun_matching, client, job))
        one_round(client, draft, points, number, "while matching")
    wait_for(lambda: client.call("GET", job)["finished"], 3600)
    client.call("GET", f"{draft}evidence/", timed="first after matching | evidence")
    client.call("GET", f"{draft}proposals/", timed="first after matching | proposals")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="REVIEWS_FILE")
    parser.add_argument("--domain", help="by default the file's name")
    parser.add_argument("--rounds", type=int, default=10)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        os.environ.setdefault("KPA_DATA_DIR", scratch)
        os.environ["DJANGO_SETTINGS_MODULE"] = "kpa_server.settings"
        django.setup()
        name = options.domain or options.file.name.partition(".")[0]
        with installation(options.file, name) as (client, version):
            draft = f"drafts/{client.call('POST', 'drafts/', {'version': version})['id']}/"
            try:
                measure(client, draft, options.rounds)
            finally:
                client.call("DELETE", draft)
    print(f"| Server | Request | Count | Median | Slowest | Within {TARGET_SECONDS} s |")
    print("|---" * 6 + "|")
    for label, seconds in client.seconds.items():
        median, slowest = statistics.median(seconds), max(seconds)
        met = "met" if slowest <= TARGET_SECONDS else "MISSED"
        print(f"| {label} | {len(seconds)} | {median:.2f} s | {slowest:.2f} s | {met} |")


if __name__ == "__main__":
    main()
