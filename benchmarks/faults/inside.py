"""What runs inside the installation: setting the scene, and reading back what is stored."""

import json
from collections import Counter, defaultdict
from hashlib import sha256

from django.db import connection
from django.db.models import Count

from annotation.models import Edit, Item, Judgment, Lease
from kpa_server.accounts.models import User
from kpa_server.accounts.services import create_token
from mining.models import Bundle, Domain, Job, Match, Review
from mining.services import recount
from tests.annotators import running_campaign


def prepare() -> None:
    campaign = running_campaign(20_000, "quality", check_share=0.08, sandbox=True)
    admin, _ = User.objects.get_or_create(username="benchmark", role="admin")
    print(campaign.key, create_token(admin, "benchmark"))


def read_back() -> None:
    given = defaultdict(list)
    for batch, item, answers in Judgment.objects.values_list("batch", "item", "answers"):
        given[batch, item].append(answers)
    leases = Lease.objects.values_list("pk", "batch", "item")
    reviews = Review.objects.live().values_list("business__domain__slug").annotate(Count("pk"))
    stored = {
        "judgments": {pk: given[*key] for pk, *key in leases if tuple(key) in given},
        "edits": [edit.after[0]["text"] for edit in Edit.objects.order_by("revision")],
        "jobs": list(
            Job.objects.filter(in_command=False).values("id", "kind", "status", "error", "attempts")
        ),
        "reviews": dict(reviews),
        "damage": _damage(),
    }
    print(json.dumps(stored))


def _damage() -> list[str]:
    found = []
    for domain in Domain.objects.all():
        if not domain.analysis.finished:
            found.append(f"The analysis of {domain} is unfinished")
        counts = Counter[tuple[int, int]]()
        saliences = domain.analysis.saliences.exclude(business=None)
        for business, wording, reviews in saliences.values_list("business", "wording", "reviews"):
            counts[business, wording] = reviews
        if counts != recount.counted(Match.objects.filter(analysis=domain.analysis)):
            found.append(f"The counts of {domain} are not those of its matches")
    for bundle in Bundle.objects.all():
        with bundle.weights.open("rb") as file:
            content = json.dumps(bundle.manifest, sort_keys=True).encode() + file.read()
        if sha256(content).hexdigest() != bundle.digest:
            found.append(f"The weights of {bundle} are not whole")
    kept = dict(Judgment.objects.filter(kept=True).values_list("item").annotate(Count("pk")))
    if kept != dict(Item.objects.filter(kept__gt=0).values_list("pk", "kept")):
        found.append("Items miscount their judgments")
    if connection.vendor == "sqlite":
        found += {row[0] for row in connection.cursor().execute("PRAGMA integrity_check")} - {"ok"}
    return found
