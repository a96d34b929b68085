"""Review files for tests. The rows under samples/ are invented, in the shapes of real exports."""

import csv
import io
import json
from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile

from mining.formats.options import Options
from mining.formats.readings import open_files
from mining.formats.sources import Source
from mining.models import Review
from mining.services import imports, jobs

SAMPLES = Path(__file__).parent / "samples"
LONG = "The room was spotless, the staff remembered our names, and breakfast was worth the trip."


def to_bytes(content):
    if isinstance(content, list | dict):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


def table(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def source(content, name="reviews.csv"):
    data = to_bytes(content)
    return Source(name, len(data), lambda: io.BytesIO(data))


def upload(content, name="reviews.csv"):
    return SimpleUploadedFile(name, to_bytes(content))


def reading(content, **options):
    return open_files([(source(content), Options(**options))], {})[0]


def read(content, **options):
    """Each review as (business, stars, date, text)."""
    return [
        (review.business, review.stars, review.date and review.date.isoformat(), review.text)
        for review in reading(content, **options).reviews()
    ]


def texts(content, **options):
    return [text for *_, text in read(content, **options)]


def bring(domain, content, name="reviews.csv", **options):
    domain.refresh_from_db()
    files = [(source(content, name), Options(**options))]
    return imports.import_now(domain, open_files(files, domain.import_mapping))


def live(domain, field="text"):
    reviews = Review.objects.live().filter(business__domain=domain)
    return sorted(reviews.values_list(field, flat=True))


def work_on(job_id):
    """Do a queued import as a worker would."""
    return jobs.run(jobs.claim(job_id), imports.run_job)
