"""Removing what an import no longer needs, and all trace of one that did not finish."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from mining.models import Business, Import, Job
from mining.services import cascade

DRAFT_LIFE = timedelta(hours=1)


def delete_uploads(record: Import) -> None:
    for upload in record.uploads.all():
        upload.file.delete(save=False)
        upload.delete()


def delete_written(record: Import) -> None:
    """Only for an import that is not done, whose rows nothing can have seen."""
    cascade.delete(record.holdings.all())
    if record.status == Import.Status.STARTED:
        cascade.delete(record.reviews.all())


def discard(record: Import) -> None:
    delete_uploads(record)
    delete_written(record)
    record.delete()


def delete_empty_businesses(domain_id: int) -> None:
    cascade.delete(Business.objects.filter(domain=domain_id, reviews=None, merged_into=None))


def sweep() -> None:
    """Discard abandoned previews, and imports whose job was cancelled in the queue or killed."""
    importing = Job.objects.active().filter(kind=Job.Kind.IMPORT)
    lost = ~Exists(importing.filter(pk=OuterRef("job"))) & ~Exists(
        importing.filter(domain=OuterRef("domain"), in_command=True)
    )
    for record in Import.objects.filter(
        Q(status=Import.Status.DRAFT, changed__lt=timezone.now() - DRAFT_LIFE)
        | (Q(status=Import.Status.STARTED) & lost)
    ):
        discard(record)
        # An import under way has businesses whose reviews are yet to be written.
        if not importing.filter(domain=record.domain_id).exists():
            delete_empty_businesses(record.domain_id)
    for record in Import.objects.filter(status=Import.Status.DONE, uploads__isnull=False):
        delete_uploads(record)
