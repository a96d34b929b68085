from django.utils import timezone

from mining.models import Review
from mining.services import overview
from mining.services.overview import Step
from tests.analysed import unanalysed_domain


def test_an_empty_domain_needs_an_import(db):
    assert overview.standing(unanalysed_domain()).next_step == Step.IMPORT


def test_each_domain_counts_its_own_live_reviews(hotels):
    Review.objects.filter(business__name="Motel Zero").update(live=False)
    found = overview.standings([unanalysed_domain("Good coffee."), hotels])
    assert [(it.reviews, it.businesses, it.next_step) for it in found] == [
        (1, 1, Step.ANALYSE),
        (6, 2, Step.CURATE),
    ]


def test_an_approved_set_leaves_only_the_reading(hotels):
    hotels.analysis.key_point_set.source = "curated"
    assert overview.standing(hotels).next_step == Step.READ


def test_reviews_that_changed_after_the_analysis_call_for_an_update(hotels):
    hotels.reviews_changed = timezone.now()
    assert overview.standing(hotels).next_step == Step.UPDATE


def test_a_failure_is_shown_until_a_later_job_succeeds(hotels):
    failed = hotels.jobs.create(kind="analyse", status="failed")
    queued = hotels.jobs.create(kind="analyse")
    assert overview.jobs_to_show(hotels) == [failed, queued]
    hotels.jobs.filter(pk=queued.pk).update(status="done")
    assert overview.jobs_to_show(hotels) == []
