import pytest
from django.urls import reverse

from mining.models import Import, Upload
from mining.services import domains
from tests.review_files import bring, live, upload, work_on


@pytest.fixture(autouse=True)
def domain(db):
    return domains.create("Inns")


def send(client, content):
    return client.post(
        reverse("import-new", args=["inns"]), {"files": upload(content)}, follow=True
    )


def submit(client, action, **fields):
    file = Upload.objects.get()
    data = {f"{file.pk}-{name}": value for name, value in fields.items()} | {"action": action}
    return client.post(reverse("import-preview", args=["inns", file.record_id]), data, follow=True)


def test_the_preview_shows_businesses_damage_and_skips_as_text(analyst_client):
    content = "author,hotel,text\nAnn Lee,<i>Inn,CafÃ© <script>\nBob,Bar,"
    page = send(analyst_client, content).text
    assert all(part in page for part in ("&lt;script&gt;", "are damaged", "1 row: no text"))
    assert "<script>" not in page
    assert "Ann Lee" not in page


def test_a_question_holds_the_import_back_until_it_is_answered(analyst_client, domain):
    page = send(analyst_client, "rating,text\n6,Hot").text
    assert "highest possible rating" in page
    assert 'value="import"' not in page
    assert 'value="import"' in submit(analyst_client, "preview", scale=10).text


def test_importing_takes_corrections_that_were_not_previewed(analyst_client, domain):
    send(analyst_client, "wing,text\nEast,Hot")
    submit(analyst_client, "import", business_column="wing")
    work_on(Import.objects.get().job_id)
    assert live(domain, "business__name") == ["East"]


def test_an_unreadable_upload_says_why_and_can_be_discarded(analyst_client):
    assert "not valid JSON" in send(analyst_client, '[{"text": ').text
    submit(analyst_client, "discard")
    assert not Import.objects.exists()


def test_an_expired_preview_asks_for_the_file_again(analyst_client):
    page = analyst_client.get(reverse("import-preview", args=["inns", 99]), follow=True)
    assert "Upload it again" in page.text


def test_the_history_undoes_an_import(analyst_client, domain):
    url = reverse("import-undo", args=["inns", bring(domain, "text\nHot").pk])
    assert url in analyst_client.get(reverse("import-list", args=["inns"])).text
    assert "Undone" in analyst_client.post(url, follow=True).text
    assert live(domain) == []
