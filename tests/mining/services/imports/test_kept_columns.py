import pytest
from django.urls import reverse

from mining.errors import InputError
from mining.models import Import, Review, Upload
from mining.services import domains, imports
from tests.review_files import bring, upload, work_on

FILE = "review_id,business,text,City,trip,email\nr1,Inn,Hot,Oslo,,a@b.c\nr2,Inn,Wet, Rome ,Solo,"


@pytest.fixture
def domain(db):
    return domains.create("Inns")


def kept(domain):
    domain.refresh_from_db()
    return domain.kept_columns, dict(Review.objects.live().values_list("text", "extras"))


def test_only_chosen_columns_are_kept_and_later_files_follow_in_any_spelling(domain):
    bring(domain, FILE, kept_columns=("city",))
    bring(domain, "hotel,review,CITY\nBar,Dry,Bern")
    bring(domain, "review_id,business,text\nr1,Inn,Hot and loud")
    cities = {"Hot and loud": "Oslo", "Wet": "Rome", "Dry": "Bern"}
    assert kept(domain) == (["City"], {text: {"City": city} for text, city in cities.items()})


def test_importing_a_file_again_gives_its_reviews_the_column_and_undoing_forgets_it(domain):
    bring(domain, FILE)
    again = bring(domain, FILE, kept_columns=("trip",))
    assert (again.unchanged, kept(domain)) == (2, (["trip"], {"Hot": {}, "Wet": {"trip": "Solo"}}))
    imports.undo(again)
    assert kept(domain)[0] == []


def test_a_column_that_is_absent_personal_or_one_too_many_is_refused(domain):
    for column in ("town", "email"):
        with pytest.raises(InputError, match=column):
            bring(domain, FILE, kept_columns=(column,))
    names = tuple("abcdefghijk")
    with pytest.raises(InputError, match="At most 10"):
        bring(domain, f"text,{','.join(names)}\nHot{',x' * 11}", kept_columns=names)


def test_the_page_offers_spare_columns_and_unticking_all_keeps_none(domain, analyst_client):
    bring(domain, FILE, kept_columns=("City",))
    page = analyst_client.post(
        reverse("import-new", args=["inns"]), {"files": upload(FILE)}, follow=True
    )
    file = Upload.objects.get()
    assert f'name="{file.pk}-kept_columns" value="trip"' in page.text
    assert 'kept_columns" value="email"' not in page.text
    data = {f"initial-{file.pk}-kept_columns": "City", "action": "import"}
    analyst_client.post(reverse("import-preview", args=["inns", file.record_id]), data)
    work_on(Import.objects.get(pk=file.record_id).job_id)
    assert kept(domain)[0] == []


def test_the_api_keeps_columns(domain, api):
    sent = {"files": upload(FILE), "kept_columns": ["City", "trip"], "confirm": True}
    work_on(api.post("/api/v1/domains/inns/imports/", sent, format="multipart").data["job"])
    assert api.get("/api/v1/domains/inns/").data["kept_columns"] == ["City", "trip"]
