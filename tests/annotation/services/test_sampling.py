"""With the real models, on the invented sample reviews."""

import pytest
from django.core.management import call_command

from annotation.services import campaigns, sampling, sources
from annotation.services.sources import Source
from mining.errors import InputError
from mining.models import Domain, Job
from mining.services import bundles, jobs, key_points
from tests.annotation.judged import INVENTED, own_items

pytestmark = pytest.mark.django_db

STAFF, DIRTY = ("The staff are friendly.", "positive"), ("The room was dirty.", "negative")


@pytest.fixture
def domains(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    for name, file in INVENTED.items():
        call_command("import_reviews", file, "--domain", name, verbosity=0)
    return list(Domain.objects.all())


def draw():
    for job in Job.objects.active().order_by("pk"):
        jobs.run(jobs.claim(job.pk), sampling.run_job)


def test_quality_items_are_distinct_short_good_sentences_from_every_domain(domains):
    campaign = campaigns.create(None, "quality", name="Q", source=Source(domains=domains, size=31))
    with pytest.raises(InputError, match="still being drawn"):
        campaigns.move(campaign, "launch")
    draw()
    found = own_items(campaign)
    threshold = bundles.load(campaign.samples.first().bundle).thresholds.argument_quality
    assert sorted(item.category for item in found) == ["Hotels"] * 16 + ["Restaurants"] * 15
    assert all(3 <= item.sentence.tokens <= 8 and item.score >= threshold - 1e-4 for item in found)

    sources.extend(campaign, Source(domains=domains[:1], size=5000), None)
    draw()
    last = campaign.samples.last()
    assert f"only {last.added} new short sentences" in last.notes[0]
    assert len({(item.text, item.category) for item in own_items(campaign)}) == 31 + last.added


def test_a_pair_is_judged_once_and_remembers_each_set_that_drew_it(domains):
    sets = [
        key_points.create_set(domains[0], points, "given")
        for points in ([STAFF, DIRTY], [STAFF, ("Breakfast was poor.", "negative")])
    ]
    source = Source(key_point_sets=sets, size=40, min_score=0.2)
    campaign = campaigns.create(None, "match", "paper", name="M", source=source)
    draw()
    sampling.run_job(domains[0], {"sample": campaign.samples.get().pk}, None)
    found = own_items(campaign)
    drawn = [each for item in found for each in item.draws]
    assert (
        sorted(each["configuration"] for each in drawn) == ["Hotels v1"] * 40 + ["Hotels v2"] * 40
    )
    assert min(each["score"] for each in drawn) > 0.2
    assert len({(item.text, item.key_point) for item in found}) == len(found)
    shared = {
        it.key_point for it in found if len({each["key_point_set"] for each in it.draws}) == 2
    }
    assert shared == {STAFF[0]}
    assert "too small for the paper's split" in campaign.samples.get().notes[0]


def test_a_merged_key_point_is_drawn_with_the_sentences_of_both_wordings(domains):
    kept, merged = (domains[0].key_points.create().pk for _ in range(2))
    point = key_points.Point(kept, "Great golf course.", "positive", ((merged, STAFF[0]),))
    source = Source(key_point_sets=[key_points.freeze(domains[0], [point])], size=5, min_score=0.8)
    campaign = campaigns.create(None, "match", name="M", source=source)
    draw()
    assert {item.key_point for item in own_items(campaign)} == {point.text}
