"""Removing what has expired or what nothing uses. No result rests on any of it."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any

from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.services.evidence import asking
from kpa_server.upkeep import broker
from mining.models import Bundle, Domain, Job, ModelVersion
from mining.neural import profiles
from mining.neural.backends import BACKENDS, cache_key
from mining.services import deleting, leftovers, locks, orphans
from mining.services.bulk import batched, in_batches

LOG_AGE = timedelta(days=90)
# Adapting reads them too, in a domain of any profile.
SCORES_AGE = timedelta(days=30)
_ROWS_AT_ONCE = 500


def prune(wait: bool = True) -> Iterator[tuple[str, int]]:
    """Yield each kind of thing, and how many went. Without `wait`, nothing if another prunes."""
    steps: dict[str, Callable[[], int]] = {
        "deleted domains": lambda: deleting.resume(wait),
        "delivered broker messages": broker.discard_consumed,
        "expired sessions": _sessions,
        "expired lock-outs and old sign-in records": _sign_ins,
        "logs of old jobs": _job_logs,
        "unused bundles": _bundles,
        "vector shards of unused encoders": _vectors,
        "unused files of scores": _scores,
        "files that no row names": orphans.discard,
    }
    with locks.held("prune", wait) as ours:
        for name, step in steps.items() if ours else ():
            yield name, step()
    # These are each machine's own.
    leftovers.tidy_this_machine()
    asking.discard_expired()


def _delete(rows: QuerySet[Any]) -> int:
    keys = list(rows.values_list("pk", flat=True))
    return sum(rows.filter(pk__in=part).delete()[0] for part in batched(keys, _ROWS_AT_ONCE))


def _sessions() -> int:
    return _delete(Session.objects.filter(expire_date__lt=timezone.now()))


def _sign_ins() -> int:
    ages: dict[Any, timedelta] = {
        AccessAttempt: settings.AXES_COOLOFF_TIME,
        AccessFailureLog: LOG_AGE,
        AccessLog: LOG_AGE,
    }
    now = timezone.now()
    return sum(_delete(it.objects.filter(attempt_time__lt=now - age)) for it, age in ages.items())


def _job_logs() -> int:
    """A trained model's page shows its job's log for good."""
    old = Job.objects.filter(finished__lt=timezone.now() - LOG_AGE, versions=None).exclude(log=[])
    return sum(batch.update(log=[], losses=[]) for batch in in_batches(old))


def _bundles() -> int:
    return 0 if leftovers.busy() else leftovers.discard_bundles(orphans.AGE)


def _scores() -> int:
    return 0 if leftovers.busy() else leftovers.discard_scores(SCORES_AGE)


def _vectors() -> int:
    """An encoder is in use if it is shipped, or a domain's or a trained model's bundle has it."""
    used = Q(pk__in=Domain.objects.values("bundle")) | Q(
        pk__in=ModelVersion.objects.values("bundle")
    )
    used |= Q(pk__in=Domain.objects.values("analysis__bundle"))
    held = Bundle.objects.filter(used).select_related("base")
    manifests = [profiles.read(profiles.FAST)[0], *((it.base or it).manifest for it in held)]
    encoders = {head.get("encoder") for it in manifests for head in it.get("heads", {}).values()}
    keys = [cache_key(it, backend) for it in encoders for backend in BACKENDS.values()]
    return leftovers.discard_vectors(~Q(encoder__in=keys))
