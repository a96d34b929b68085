"""A domain's trained models: recording them, and choosing which are in use.

Nothing here loads a model, so pages may call it.
"""

from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from mining.errors import ConflictError, InputError
from mining.models import Bundle, Domain, ModelVersion
from mining.neural.tuning.settings import PAPER_CHECKPOINT
from mining.services import checkpoints, domains, jobs


def of_domain(domain: Domain) -> QuerySet[ModelVersion]:
    """Newest first, without the columns that hold a value for each label."""
    related = domain.model_versions.select_related("bundle__base", "labels", "replaced", "user")
    return related.defer("held_out", "replaced__held_out", "labels__rows")


def get(domain: Domain, pk: int) -> ModelVersion:
    return get_object_or_404(of_domain(domain), pk=pk)


def active(domain: Domain, part: str) -> ModelVersion | None:
    """None where the domain uses the shipped model."""
    return of_domain(domain).filter(part=part, active=True).first()


def in_bundles(domain: Domain) -> QuerySet[ModelVersion]:
    """The active versions that an analysis runs."""
    return of_domain(domain).filter(active=True, bundle__isnull=False).order_by("part")


def pretrained(domain: Domain, given: str | None) -> tuple[str, str]:
    """The checkpoint that a fine-tuning starts from, and the name that its version records."""
    if not given and (adapted := active(domain, ModelVersion.Part.LANGUAGE_MODEL)):
        return str(checkpoints.path(adapted.checkpoint)), adapted.checkpoint
    return given or PAPER_CHECKPOINT, given or PAPER_CHECKPOINT


def record(domain: Domain, part: str, trainer: str, **fields: Any) -> ModelVersion:
    """Store a new version, not yet in use, as the work of the domain's running job."""
    labels = fields.get("labels")
    if labels and labels.sandbox and not domain.sandbox:
        raise InputError(f"Labels from a sandbox cannot train a model for “{domain}”.")
    job = jobs.running(domain)
    with transaction.atomic():
        domains.lock(domain)
        last = domain.model_versions.filter(part=part).aggregate(last=Max("number"))["last"]
        return domain.model_versions.create(
            part=part,
            trainer=trainer,
            number=(last or 0) + 1,
            sandbox=domain.sandbox,
            job=job,
            user_id=job.user_id if job else None,
            **fields,
        )


def made_by_running_job(domain: Domain, part: str) -> ModelVersion | None:
    """What an earlier attempt at this job finished, so that a restart need not train again."""
    job = jobs.running(domain)
    return job.versions.filter(part=part).first() if job else None


@transaction.atomic
def activate(version: ModelVersion) -> None:
    """Use this version from the next analysis on. Finished analyses keep their models."""
    domains.lock(version.domain)
    current = active(version.domain, version.part)
    if current != version:
        _switch(version.domain, version.part, version)
        ModelVersion.objects.filter(pk=version.pk).update(replaced=current)
    version.refresh_from_db(fields=("active", "activated", "replaced"))


@transaction.atomic
def roll_back(version: ModelVersion, *, to_shipped: bool = False) -> ModelVersion | None:
    """Stop using this version. Return the one that it had replaced, or None for the shipped."""
    domains.lock(version.domain)
    version.refresh_from_db(fields=("active", "replaced"))
    if not version.active:
        raise ConflictError(f"{version} is not in use, so there is nothing to roll back.")
    earlier = None if to_shipped else version.replaced
    _switch(version.domain, version.part, earlier)
    # Two versions that replaced each other would otherwise never lead back to the shipped model.
    version.active, version.replaced = False, None
    version.save(update_fields=("active", "replaced"))
    return earlier


def fits(version: ModelVersion, bundle: Bundle) -> bool:
    """Whether it can run on this bundle's vectors. A fine-tuned checkpoint reads text itself."""
    own = encoder_of(version)
    return own is None or own == (bundle.base or bundle).manifest["heads"][version.part]["encoder"]


def encoder_of(version: ModelVersion) -> str | None:
    return version.bundle.manifest["heads"][version.part].get("encoder") if version.bundle else None


def _switch(domain: Domain, part: str, version: ModelVersion | None) -> None:
    if version and (own := encoder_of(version)):
        for other in in_bundles(domain).exclude(part=part):
            if encoder_of(other) not in (None, own):
                raise InputError(
                    f"{version} and {other} were fitted on different encoders, so they cannot be "
                    "used together. Retrain instead, or go back to the shipped model for the other."
                )
    domain.model_versions.filter(part=part, active=True).update(active=False)
    if version:
        ModelVersion.objects.filter(pk=version.pk).update(active=True, activated=timezone.now())
