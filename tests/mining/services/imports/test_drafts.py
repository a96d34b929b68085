from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from mining.errors import Cancelled, InputError
from mining.models import Business, Import, Job, Review
from mining.services import deleting, domains, imports, jobs
from mining.services.imports import drafts
from tests.review_files import SAMPLES, live, upload, work_on


@pytest.fixture
def files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return lambda: list(tmp_path.glob("uploads/*"))


@pytest.fixture
def draft(files, analyst):
    file = upload((SAMPLES / "booking.csv").read_bytes(), "Inn.csv")
    return drafts.create(domains.create("Hotels"), [file], analyst, {})


def test_a_confirmed_upload_is_imported_deleted_and_analysed(draft, files, analyst):
    assert len(files()) == 1
    result = work_on(drafts.confirm(draft, analyst).pk)
    assert (result["added"], files()) == (3, [])
    job = draft.domain.jobs.active().get()
    assert (job.kind, job.params, job.user) == (Job.Kind.ANALYSE, {"mine": True}, analyst)


def test_a_draft_is_confirmed_only_once(draft):
    drafts.confirm(Import.objects.get(), None)
    with pytest.raises(InputError, match="already"):
        drafts.confirm(draft, None)


def test_a_long_file_is_previewed_in_part_and_imported_whole(draft, monkeypatch):
    monkeypatch.setattr(drafts, "PREVIEW_ROWS", 2)
    (shown,) = drafts.preview(draft)
    assert (shown.shortened, shown.businesses) == (True, [("Inn", 2)])
    assert work_on(drafts.confirm(draft, None).pk)["added"] == 3


def test_an_abandoned_preview_is_swept_with_its_file(draft, files):
    imports.sweep()
    assert files()
    Import.objects.update(changed=timezone.now() - timedelta(hours=2))
    imports.sweep()
    assert (files(), Import.objects.count()) == ([], 0)


def test_an_import_cancelled_in_the_queue_is_swept_with_its_file(draft, files):
    job = drafts.confirm(draft, None)
    imports.sweep()
    assert files()
    jobs.cancel(job)
    imports.sweep()
    assert (files(), Import.objects.count()) == ([], 0)


def stop_with(error):
    def progress(stage, done=0, total=0):
        if stage == "Finishing":
            raise error

    return progress


def test_an_import_cancelled_as_it_runs_leaves_nothing(draft, files):
    job = jobs.claim(drafts.confirm(draft, None).pk)
    with pytest.raises(Cancelled):
        jobs.run(job, imports.run_job, stop_with(Cancelled()))
    assert not any(model.objects.exists() for model in (Import, Review, Business))
    assert files() == []


@pytest.mark.parametrize("stop", [KeyboardInterrupt, OperationalError])
def test_an_import_that_the_server_interrupted_runs_again_without_doubles(draft, stop):
    job = jobs.claim(drafts.confirm(draft, None).pk)
    with pytest.raises(stop):
        jobs.run(job, imports.run_job, stop_with(stop))
    assert live(draft.domain) == []
    assert work_on(job.pk)["added"] == Review.objects.count() == 3


def test_deleting_the_domain_deletes_its_uploads(draft, files):
    deleting.delete(draft.domain)
    assert files() == []
