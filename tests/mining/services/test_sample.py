import pytest

from mining.models import Domain, Import, Job, Review
from mining.services import deleting, domains, jobs, sample

pytestmark = pytest.mark.django_db
HOTELS, RESTAURANTS = sample.FILES


@pytest.fixture(autouse=True)
def empty_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


def test_the_sample_is_loaded_once_into_two_sandboxes_and_queued_for_analysis():
    sample.load()
    sample.load()
    assert [domain.name for domain in Domain.objects.filter(sandbox=True)] == [HOTELS, RESTAURANTS]
    assert Review.objects.live().count() > 300
    assert Import.objects.count() == 2
    assert Job.objects.filter(kind="analyse", status="queued").count() == 2


def test_a_deleted_sample_stays_deleted_and_an_unanalysed_one_is_queued_again():
    sample.load()
    for job in Job.objects.active():
        jobs.cancel(job)
    deleting.delete(domains.find(HOTELS))
    sample.load()
    assert Domain.objects.get().name == Job.objects.active().get().domain.name == RESTAURANTS


def test_a_real_domain_of_the_same_name_is_left_alone():
    real = domains.create(HOTELS)
    sample.load()
    assert not real.businesses.exists()
    assert not real.jobs.exists()
