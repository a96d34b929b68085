import pytest

from annotation.models import Label
from annotation.services.retraining.precision import Tradeoff
from mining.errors import InputError
from mining.services import versions
from tests.labelled import MATCH, retrained, with_match_labels
from tests.matched import run


def test_the_threshold_and_coverage_that_are_promised_are_those_that_applying_gives(matched):
    with_match_labels(matched)
    answer = Tradeoff(matched).ask(0.6)
    assert answer.now.coverage == pytest.approx(matched.analysis.coverage)
    assert answer.then.cut.precision >= 0.6
    retrained(matched, part=MATCH, trainer="threshold", precision=0.6, remine=True)
    assert matched.analysis.threshold == answer.then.cut.threshold != answer.now.cut.threshold
    assert matched.analysis.coverage == pytest.approx(answer.then.coverage)
    assert Tradeoff(matched).now.cut == answer.then.cut


def test_a_stricter_threshold_never_covers_more(matched):
    with_match_labels(matched)
    coverages = [it.coverage for it in Tradeoff(matched).curve()]
    assert coverages == sorted(coverages)


def test_a_precision_that_is_out_of_reach_gets_no_threshold(matched):
    Label.objects.filter(item__campaign=with_match_labels(matched)).update(value="incorrect")
    assert Tradeoff(matched).ask(0.9).then is None
    with pytest.raises(InputError, match="No threshold gives 90%"):
        retrained(matched, part=MATCH, trainer="threshold", precision=0.9)


def test_an_evaluations_pairs_give_the_same_answer_as_a_samples(matched):
    campaign = with_match_labels(matched)
    campaign.samples.update(min_score=0.01)
    sampled = Tradeoff(matched)
    pairs = [(item.pk, item.draws[0]["score"]) for item in campaign.items.all()]
    campaign.samples.all().delete()
    campaign.items.update(draws=[{"configuration": "RKPA-FT"}])
    evaluation = matched.evaluations.create(campaign=campaign, reviews=1)
    unread = {"steps": [], "in_use": [], "compared": [], "key_points": []}
    for name, lowest, own in (("KPA", 0.3, []), ("RKPA-FT", 0.01, pairs)):
        evaluation.configurations.create(
            name=name, bundle=matched.bundle, min_score=lowest, pairs=own, **unread
        )
    evaluated = Tradeoff(matched)
    assert (evaluated.lowest, evaluated.pairs) == (0.01, len(pairs))
    assert evaluated.ask(0.6) == sampled.ask(0.6)


def test_picked_pairs_never_enter_the_estimate(matched):
    with_match_labels(matched).items.update(random=False)
    with pytest.raises(InputError, match="drawn at random, and this domain has 0"):
        Tradeoff(matched)


def test_a_fine_tuned_matcher_is_measured_on_its_out_of_fold_scores(matched):
    with_match_labels(matched)
    version = retrained(matched, part=MATCH, epochs=1)
    versions.activate(version)
    with pytest.raises(InputError, match="Match the reviews again"):
        Tradeoff(matched)
    tradeoff = Tradeoff(run(matched))
    assert tradeoff.now.cut._asdict() == version.evaluation["cut"]
