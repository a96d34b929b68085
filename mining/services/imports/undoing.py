"""Undoing an import. Its rows are retired, not deleted, since analyses may have counted them."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Subquery

from mining.errors import InputError
from mining.models import Holding, Import, Job, Review
from mining.models.reviews import SOURCE
from mining.services import cascade
from mining.services.bulk import in_batches
from mining.services.imports.running import analyse_again, mark_changed


def undo(record: Import, user: Any = None) -> None:
    """Remove what only this import brought, restore what it superseded, and analyse again."""
    domain = record.domain
    if record.status != Import.Status.DONE:
        raise InputError("Only a finished import can be undone, and only once.")
    if domain.jobs.active().filter(kind=Job.Kind.IMPORT).exists():
        raise InputError("Another import is under way. Undo this one when it has finished.")
    others = domain.imports.filter(status=Import.Status.DONE).exclude(pk=record.pk)
    holders = Holding.objects.filter(review=OuterRef("pk"), record__in=others).order_by("record_id")
    for batch in in_batches(record.reviews.filter(Exists(holders))):
        batch.update(origin=Subquery(holders.values("record")[:1]))
    changes = record.reviews.filter(live=True).exists()
    kept = Review.objects.filter(origin__in=others).annotate(source=SOURCE)
    newer = kept.filter(source=OuterRef("source"), key=OuterRef("key"), pk__gt=OuterRef("pk"))
    restored = list(in_batches(kept.filter(~Exists(newer), live=False)))
    with transaction.atomic():
        record.status = Import.Status.UNDONE
        record.save(update_fields=["status", "changed"])
        for batch in restored:
            batch.update(live=True)
        mark_changed(domain, reviews=changes)
    for batch in in_batches(record.reviews.filter(live=True)):
        batch.update(live=False)
    cascade.delete(record.holdings.all())
    if not Review.objects.live().filter(business__domain=domain).exists():
        domain.analysis = None
        domain.save(update_fields=["analysis"])
    elif changes:
        analyse_again(domain, user)
