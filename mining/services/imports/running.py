"""Carrying out an import: all of it, or none."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.utils import timezone

from mining.errors import InputError
from mining.formats import layouts, limits
from mining.formats.options import Options
from mining.formats.readings import open_files
from mining.formats.reports import describe, require_reviews
from mining.formats.reviews import Reading
from mining.formats.sources import Source
from mining.models import Domain, Import, Job, Upload
from mining.progress import Progress, silent
from mining.services import files, jobs, outages, overview
from mining.services.imports import cleanup, overlap
from mining.services.imports.writing import Writer


def import_now(domain: Domain, readings: Sequence[Reading], progress: Progress = silent) -> Import:
    """Import in this process, as the domain's one running job."""
    names = [reading.name for reading in readings]

    def work(domain: Domain, params: dict[str, Any], progress: Progress) -> dict[str, Any]:
        record = domain.imports.create(status=Import.Status.STARTED, names=names)
        try:
            return _store(record, readings, progress)
        except BaseException:
            _give_up(record)
            raise

    return domain.imports.get(
        pk=jobs.run_here(Job.Kind.IMPORT, domain, {}, work, progress)["import"]
    )


def run_job(domain: Domain, params: dict[str, Any], progress: Progress) -> dict[str, Any]:
    """Import a confirmed upload. It may run again after its process was stopped or killed."""
    record = domain.imports.filter(pk=params["import"]).first()
    if record is None:
        raise InputError("The uploaded files are gone. Upload them again.")
    if record.status == Import.Status.STARTED:
        try:
            given = [(source_of(u), Options().updated(u.options)) for u in record.uploads.all()]
            _store(record, open_files(given, domain.import_mapping, progress), progress)
        except Exception as error:
            # The job's next attempt needs the uploads.
            if not outages.passing(error):
                _give_up(record)
            raise
    cleanup.delete_uploads(record)
    domain.refresh_from_db()
    if params.get("analyse") and (domain.analysis_id is None or overview.reviews_changed(domain)):
        analyse_again(domain, record.user)
    return _outcome(record)


def source_of(upload: Upload) -> Source:
    try:
        path = files.local(str(upload.file.name))
    except FileNotFoundError:
        raise InputError(f"{upload.name} is gone from the server. Upload it again.") from None
    return Source(upload.name, path.stat().st_size, lambda: path.open("rb"))


def analyse_again(domain: Domain, user: Any) -> None:
    params = following(domain) if domain.analysis_id else {"mine": True}
    jobs.start(Job.Kind.ANALYSE, domain, params, user)


def following(domain: Domain) -> dict[str, Any]:
    """The analysis that matches only what has changed.

    It is dated, or a change would be taken for a second click on a job that began before it.
    """
    return {"mine": False, "arrivals": str(domain.reviews_changed)}


def mark_changed(domain: Domain, *, reviews: bool) -> None:
    """The domain's mapping is that of its imports, so undoing a misread one also forgets it."""
    done = domain.imports.filter(status=Import.Status.DONE).order_by("pk")
    mappings = done.values_list("mapping", flat=True)
    domain.import_mapping = {key: layout for mapping in mappings for key, layout in mapping.items()}
    domain.kept_columns = layouts.kept_in(domain.import_mapping)
    if reviews:
        domain.reviews_changed = timezone.now()
    domain.save(update_fields=["import_mapping", "kept_columns", *["reviews_changed"] * reviews])


def _store(record: Import, readings: Sequence[Reading], progress: Progress) -> dict[str, Any]:
    domain = record.domain
    # This is the domain's one running job, so any rows of a started import are a dead process's.
    for unfinished in domain.imports.filter(status=Import.Status.STARTED):
        cleanup.delete_written(unfinished)
    domain.imports.filter(status=Import.Status.STARTED, job=None).exclude(pk=record.pk).delete()
    cleanup.delete_empty_businesses(domain.pk)
    writer = Writer(record)
    for reading in readings:
        overlap.align(domain, reading)
        known = [*domain.kept_columns, *layouts.kept_in(record.mapping)]
        kept = {it: layouts.spelt_as(it, known) for it in reading.layout.kept_columns}
        if len({*known, *kept.values()}) > limits.KEPT_COLUMNS and set(kept.values()) - set(known):
            raise InputError(
                f"A domain keeps at most {limits.KEPT_COLUMNS} columns, and this one has: "
                f"{', '.join(known)}."
            )
        writer.write(reading.reviews(progress), kept)
        key = layouts.signature(reading.profile)
        earlier = domain.import_mapping.get(key, {})
        layout = replace(reading.layout, kept_columns=tuple(kept.values()))
        record.mapping[key] = layouts.to_remember(layout, reading.given, earlier)
    require_reviews(readings)
    writer.link_revisions()
    record.reports = [describe(reading) for reading in readings]
    progress("Finishing")
    with transaction.atomic():
        writer.publish()
        record.status = Import.Status.DONE
        record.save(force_update=True)
        changes = record.added, record.updated, writer.named, writer.enriched
        mark_changed(domain, reviews=any(changes))
    return _outcome(record)


def _give_up(record: Import) -> None:
    # Read afresh: an interrupt may have come just after the import was committed.
    for unfinished in Import.objects.filter(pk=record.pk, status=Import.Status.STARTED):
        cleanup.discard(unfinished)
        cleanup.delete_empty_businesses(record.domain_id)


def _outcome(record: Import) -> dict[str, Any]:
    counts = ("added", "updated", "unchanged", "skipped")
    return {"import": record.pk} | {name: getattr(record, name) for name in counts}
