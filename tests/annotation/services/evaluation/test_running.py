"""With the real models, on the invented sample reviews."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from annotation.models import Campaign
from annotation.services import answering, campaigns
from annotation.services.evaluation import running, starting
from mining.kpa.sampling import ReviewFacts
from mining.models import Domain, LabelSet
from mining.progress import silent
from mining.services import key_points, versions
from tests import matched as small
from tests.annotation.judged import INVENTED, own_items
from tests.annotators import at_work


def evaluate(domain, **asked):
    made = running.run_job(domain, starting.params(domain, starting.Request(**asked)), silent)
    return starting.get(domain, made["evaluation"])


def test_one_command_samples_all_four_configurations_into_a_blind_campaign(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    call_command("import_reviews", INVENTED["Hotels"], "--domain", "Inns", verbosity=0)
    domain, out = Domain.objects.get(), StringIO()
    with pytest.raises(CommandError, match="approved in the editor"):
        call_command("evaluate", "--domain", "inns", "--configurations", "RKPA-Manual")
    key_points.freeze(domain, [small.new_point(domain, "friendly staff!")])
    call_command("evaluate", "--domain", "inns", "--size", "30", "--judges", "team", stdout=out)

    evaluation = domain.evaluations.get()
    found = {it.name: it for it in evaluation.configurations.all()}
    assert list(found) == ["KPA", "RKPA-Base", "RKPA-FT", "RKPA-Manual"]
    assert "RKPA-Manual: 1 key points, 30 draws" in out.getvalue()
    assert all(len(it.pairs) == 30 for it in found.values())
    assert all(score >= it.min_score for it in found.values() for _, score in it.pairs)
    assert found["RKPA-Base"].key_points != found["RKPA-FT"].key_points
    assert len(found["KPA"].key_points) > 60 == len(found["KPA"].assessed)
    assert domain.key_point_sets.count() == 1

    asked = own_items(evaluation.campaign)
    assert {it.pk for it in asked} == {pk for it in found.values() for pk, _ in it.pairs}
    assert len({(it.text, it.key_point) for it in asked}) == len(asked)
    assert "Friendly staff" in {it.key_point for it in asked}
    assert not any(it.key_point.endswith((".", "!")) for it in asked)
    assert len({it.draws[0]["configuration"] for it in asked[:15]}) > 2
    campaigns.move(evaluation.campaign, "launch")
    shown = answering.resume(at_work(evaluation.campaign, "someone"))
    assert shown["items"]
    assert "KPA" not in f"{shown} {list(Campaign.objects.all())}"


def test_coverage_is_that_of_the_published_summaries(matched):
    domain = small.publish(matched, list(small.published(matched).values()))
    manual = evaluate(domain, configurations=["RKPA-Manual"], size=5).configurations.get()
    analysis = domain.analysis
    expected = analysis.threshold, analysis.coverage, analysis.matches_per_review
    assert manual.in_use == pytest.approx(expected)


def test_sentences_that_the_matcher_has_seen_labels_of_are_not_drawn(matched):
    domain = small.publish(matched, list(small.published(matched).values()))

    def drawn():
        evaluation = evaluate(domain, configurations=["RKPA-Manual"], size=200)
        return {item.text for item in own_items(evaluation.campaign)}

    assert small.NOISY in drawn()
    rows = [(small.NOISY.upper(), "Anything", True, "Test", 1)]
    seen = LabelSet.objects.create(domain=domain, size=1, sandbox=False, rows=rows)
    versions.activate(versions.record(domain, "match", "threshold", labels=seen))
    assert small.NOISY not in drawn()


def test_key_points_are_mined_from_other_businesses_where_there_are_enough():
    reviews = [ReviewFacts(n, str(n), n // 100, f"b{n // 100}", 5, 1) for n in range(15_000)]
    evaluated, minable, notes = running._split(reviews)
    assert (len(evaluated), notes) == (4000, [])
    assert not {it.business for it in evaluated} & {it.business for it in minable}
    assert "mined from the evaluated businesses too" in running._split(reviews[:90])[2][0]
