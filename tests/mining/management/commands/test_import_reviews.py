import json

import pytest
from django.core.management import CommandError, call_command

from mining.models import Domain, Job
from tests.review_files import SAMPLES, live

pytestmark = pytest.mark.django_db


def run(capsys, path, *options):
    call_command("import_reviews", str(path), "--domain", "Inns", *options)
    return capsys.readouterr()


def test_it_imports_and_accounts_for_every_row(capsys):
    printed = run(capsys, SAMPLES / "google_profile.json", "--business", "Pizza Place")
    assert printed.out == "2 added, 0 updated, 0 already there, 1 skipped.\n"
    assert "1 skipped: no text (row 2)" in printed.err
    assert live(Domain.objects.get(), "business__name") == ["Pizza Place"] * 2


def test_a_dry_run_prints_each_review_and_stores_nothing(capsys):
    printed = run(capsys, SAMPLES / "scraped_maps.csv", "--dry-run", "--export-date", "2026-06-15")
    first, *others = map(json.loads, printed.out.splitlines())
    assert first == {"business": "12 Mill Road", "stars": 4, "date": "2026-03-01", "text": "Good"}
    assert len(others) == 2
    assert not Domain.objects.exists()


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("rating,text\n6,Hot", (), "--scale"),
        ("stars,text\n5,", ("--text-column", "text"), "no text: 1"),
        ("text\nHot", ("--encoding", "klingon"), "not the name of an encoding"),
        ("text\nHot", ("--encoding", "hex"), "not the name of an encoding"),
        (None, (), "no file at"),
    ],
)
def test_a_failure_says_why_and_leaves_no_domain(capsys, tmp_path, content, options, message):
    if content:
        (tmp_path / "reviews.csv").write_text(content)
    with pytest.raises(CommandError, match=message):
        run(capsys, tmp_path / "reviews.csv", *options)
    assert not Domain.objects.exists()
    assert not Job.objects.exists()
