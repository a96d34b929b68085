"""Stored files that no row names, and rows whose files are gone."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.apps import apps
from django.db import models
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Min
from django.utils import timezone

from mining.models import Analysis, Bundle, Domain, Job, ModelVersion
from mining.services import files

AGE = timedelta(days=1)
# So long may a cancelled training wait to be started again.
WORKSPACE_AGE = timedelta(days=30)
# Under each prefix, how many parts of a name make what a row names. Other prefixes are left alone.
_DEPTHS = {"uploads": 2, "bundles": 2, "vectors": 3, "checkpoints": 2, "opinions": 3, "tuning": 3}
# Earlier versions kept these in the storage.
_DEPTHS["scores"] = 2
PREFIXES = frozenset({*_DEPTHS, "sample", "shards"})
"""All that kpa writes under."""


def discard() -> int:
    """Delete those that are too old to be on their way to a row, and return how many."""
    held: dict[str, dict[str, datetime]] = defaultdict(dict)
    for prefix, depth in _DEPTHS.items():
        for file in files.listing(prefix):
            held["/".join(file.name.split("/")[:depth])][file.name] = file.modified
    # Files first, then jobs, then names: a job that ends meanwhile has named its files.
    running = list(Job.objects.filter(status=Job.Status.RUNNING).values_list("domain", "created"))
    in_work = tuple(f"{it}/{pk}/" for pk, _ in running for it in ("opinions", "tuning"))
    quiet_since = min([timezone.now(), *(created for _, created in running)])
    named, born, gone = set(_named()), _born(), 0
    for name, times in held.items():
        age = WORKSPACE_AGE if name.startswith("tuning/") else AGE
        old = born < max(times.values()) < quiet_since - age
        if old and name not in named and not name.startswith(in_work):
            (files.delete if name in times else files.delete_under)(name)
            gone += len(times)
    return gone


def missing() -> list[str]:
    """What results and trained models rest on, and the storage lacks."""
    current = Domain.objects.exclude(analysis=None).values_list("analysis__opinions", flat=True)
    weights = Bundle.objects.values_list("weights", flat=True)
    folders = {*current, *_checkpoints()}
    lost = [name for name in weights if name and not files.exists(name)]
    return sorted(lost + [name for name in folders if name and not files.names(name)])


def _born() -> datetime:
    """Files from before this are another database's, as after a change of DATABASE_URL."""
    first: datetime = MigrationRecorder.Migration.objects.aggregate(at=Min("applied"))["at"]
    return first


def _named() -> Iterator[str]:
    for model in apps.get_models():
        for field in model._meta.fields:
            if isinstance(field, models.FileField):
                yield from model._base_manager.values_list(field.name, flat=True)
    yield from Analysis.objects.values_list("opinions", flat=True)
    yield from _checkpoints()
    for manifest in Bundle.objects.values_list("manifest", flat=True):
        yield from (head.get("checkpoint", "") for head in manifest.get("heads", {}).values())


def _checkpoints() -> list[str]:
    versions = ModelVersion.objects.filter(domain__deleted=None)
    return list(versions.values_list("checkpoint", flat=True))
