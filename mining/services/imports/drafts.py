"""An upload on its way to becoming an import: previewed, corrected, then confirmed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from mining.errors import InputError
from mining.formats import layouts, limits
from mining.formats.directories import Directory
from mining.formats.options import Options, Question
from mining.formats.readings import open_file
from mining.formats.reports import describe
from mining.formats.reviews import RELATIVE_DATE, Reading, ReadReview
from mining.models import Domain, Import, Job, Upload
from mining.services import jobs
from mining.services.imports import cleanup, overlap
from mining.services.imports.running import source_of

# A preview is made while the browser waits, and never stored.
PREVIEW_ROWS = 50_000
SAMPLE_REVIEWS = 5
LISTED_BUSINESSES = 500


class Count(NamedTuple):
    name: str
    number: int


@dataclass
class FilePreview:
    upload: Upload
    error: str = ""
    questions: list[Question] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    spare_columns: list[str] = field(default_factory=list)
    layout: Options = field(default_factory=Options)
    categories: list[Count] = field(default_factory=list)
    lists_businesses: bool = False
    report: dict[str, Any] | None = None
    shortened: bool = False
    business_count: int = 0
    businesses: list[Count] = field(default_factory=list)
    samples: list[ReadReview] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)

    @property
    def wants_export_date(self) -> bool:
        return any(c["reason"] == RELATIVE_DATE for c in (self.report or {}).get("remarks", ()))

    @property
    def ready(self) -> bool:
        return not (self.error or self.questions)


def history(domain: Domain) -> QuerySet[Import]:
    cleanup.sweep()
    return domain.imports.select_related("user")


def get_import(domain: Domain, pk: int) -> Import:
    return get_object_or_404(history(domain), pk=pk)


def create(
    domain: Domain, files: Sequence["UploadedFile[bytes]"], user: Any, options: Mapping[str, Any]
) -> Import:
    if not 0 < len(files) <= limits.FILES:
        raise InputError(f"Choose between 1 and {limits.FILES} files.")
    if sum(file.size or 0 for file in files) > limits.UPLOAD_BYTES:
        raise InputError(
            f"An upload can hold {limits.UPLOAD_BYTES >> 30} GB. Gzip the files, or use the "
            "import_reviews command."
        )
    cleanup.sweep()
    record = domain.imports.create(user=user, names=[file.name for file in files])
    given = Options().updated(options).as_json()
    try:
        for file in files:
            upload = Upload(record=record, name=file.name or "upload", options=given)
            upload.file.save(upload.name, file)
    except BaseException:
        cleanup.discard(record)
        raise
    return record


def correct(record: Import, upload_id: int | None, options: Mapping[str, Any]) -> None:
    """Change some options of one file, or of all."""
    _require_draft(record)
    uploads = record.uploads.filter(**{"pk": upload_id} if upload_id is not None else {})
    if not uploads:
        raise InputError(f"This import has no file with the id {upload_id}.")
    for upload in uploads:
        upload.options = Options().updated(upload.options).updated(options).as_json()
        upload.save(update_fields=["options"])
    record.save(update_fields=["changed"])


def preview(record: Import) -> list[FilePreview]:
    _require_draft(record)
    previews = []
    for shown, reading in _open(record):
        if reading and shown.ready:
            try:
                _read(record.domain, reading, shown)
            except InputError as error:
                _note(shown, error)
        previews.append(shown)
    return previews


def confirm(record: Import, user: Any, *, analyse: bool = True) -> Job:
    _require_draft(record)
    for shown, _ in _open(record):
        if shown.error:
            raise InputError(shown.error)
        for question in shown.questions:
            raise InputError(f"{shown.upload.name}: {question.text} Set `{question.option}` first.")
    with transaction.atomic():
        draft = Import.objects.filter(pk=record.pk, status=Import.Status.DRAFT)
        if not draft.update(status=Import.Status.STARTED):
            raise InputError("This import has already been started.")
        params = {"import": record.pk, "analyse": analyse}
        record.status = Import.Status.STARTED
        record.job = job = jobs.start(Job.Kind.IMPORT, record.domain, params, user)
        record.save(update_fields=["job", "changed"])
    return job


def discard(record: Import) -> None:
    _require_draft(record)
    cleanup.discard(record)


def _require_draft(record: Import) -> None:
    if record.status != Import.Status.DRAFT:
        raise InputError("This import has already been started.")


def _open(record: Import) -> list[tuple[FilePreview, Reading | None]]:
    directory, memory = Directory(), record.domain.import_mapping
    opened = []
    for upload in record.uploads.all():
        shown, reading = FilePreview(upload), None
        given = Options().updated(upload.options)
        try:
            reading = open_file(source_of(upload), given, memory, directory, limit=PREVIEW_ROWS)
            shown.lists_businesses = reading is None
        except InputError as error:
            _note(shown, error)
        if reading:
            shown.questions, shown.layout = reading.questions, reading.layout
            shown.columns = layouts.choosable(reading.profile)
            shown.spare_columns = layouts.spare(reading.profile, reading.layout)
        opened.append((shown, reading))
    for shown, _ in opened:
        shown.categories = [Count(*pair) for pair in directory.categories.most_common()]
        if all(other.lists_businesses for other, _ in opened):
            shown.error = f"{shown.upload.name} lists businesses. Upload it with their review file."
    return opened


def _note(shown: FilePreview, error: InputError) -> None:
    if isinstance(error, Question):
        shown.questions.append(error)
    else:
        shown.error = str(error)


def _read(domain: Domain, reading: Reading, shown: FilePreview) -> None:
    overlap.align(domain, reading)
    counts: Counter[str] = Counter()
    names: dict[str, str] = {}
    for review in reading.reviews(limit=PREVIEW_ROWS):
        counts[review.business_key] += 1
        names.setdefault(review.business_key, review.business)
        if len(shown.samples) < SAMPLE_REVIEWS:
            shown.samples.append(review)
    shown.layout, shown.report = reading.layout, describe(reading)
    shown.shortened = reading.tally.rows >= PREVIEW_ROWS
    shown.damaged = reading.tally.damaged
    shown.business_count = len(counts)
    shown.businesses = [Count(names[key], n) for key, n in counts.most_common(LISTED_BUSINESSES)]
