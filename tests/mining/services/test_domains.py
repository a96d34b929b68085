import pytest

from mining.errors import InputError
from mining.models import Domain, Import, Job, Match, Review, Sentence
from mining.services import deleting, domains
from tests.review_files import bring

pytestmark = pytest.mark.django_db


def test_a_name_is_the_same_in_any_case_and_spacing():
    domain = domains.get_or_create("Cafés  of Köln", sandbox=True)
    assert domains.get_or_create(" CAFÉS of KÖLN ") == domain
    with pytest.raises(InputError, match="already"):
        domains.create("cafés of köln")


def test_slugs_are_unique_and_never_empty_or_reserved():
    slugs = [domains.create(name).slug for name in ("B&B", "BB", "???", "New", "酒店")]
    assert slugs == ["bb", "bb-2", "domain", "new-2", "酒店"]


@pytest.mark.parametrize("name", ["", "  ", "x" * 101, "a\0b"])
def test_an_unusable_name_is_refused(name):
    with pytest.raises(InputError, match="needs a name"):
        domains.create(name)


def test_deleting_removes_all_that_the_domain_holds_and_nothing_else(hotels):
    bring(hotels, "text\nCold")
    bring(domains.create("Bars"), "text\nWarm")
    deleting.delete(hotels)
    assert [model.objects.count() for model in (Domain, Import, Review)] == [1, 1, 1]
    assert not any(model.objects.exists() for model in (Sentence, Match))


def test_a_domain_with_a_job_under_way_is_not_deleted(hotels):
    hotels.jobs.create(kind=Job.Kind.ANALYSE)
    with pytest.raises(InputError, match="under way"):
        deleting.delete(hotels)
