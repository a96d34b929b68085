"""A small domain of invented reviews, taken through the product under the thorough profile."""

import pytest

from annotation.services import campaigns, evidence, sampling
from annotation.services.retraining.precision import Tradeoff
from annotation.services.sources import Source
from mining.errors import Cancelled, InputError
from mining.neural import cross_encoder
from mining.services import analysis, bundles, jobs
from tests.labelled import retrained, with_match_labels, work_off
from tests.matched import BREAKFAST, counts, new_point, publish, published, run

NEW = "/domains/inns/analyse/"
UNSURE = [
    "The lady at the desk smiled at us.",
    "The taxi driver was friendly.",
    "It is a short walk to the station.",
    "The street was noisy.",
    "The towels were dirty.",
    "The staff were efficient.",
]


def arrive(domain, texts):
    for text in texts:
        domain.businesses.first().reviews.create(key=text, stars=3, text=text)


def stored_scores(domain):
    return dict(domain.analysis.matches.values_list("sentence", "score"))


def test_a_domain_keeps_the_profile_through_arrivals_edits_and_samples(matched, analyst_client):
    analyst_client.post(NEW, {"source": "current", "preset": "default", "profile": "thorough"})
    work_off(matched)
    assert "with the thorough profile" in analyst_client.get("/domains/inns/").text
    assert analyst_client.get(NEW).context["form"]["profile"].value() == "thorough"
    first = matched.analysis
    arrive(matched, UNSURE)
    caught_up = stored_scores(run(matched, arrivals=True))
    assert matched.analysis == first
    assert stored_scores(run(matched)) == pytest.approx(caught_up, abs=2e-4)

    points = list(published(matched).values())
    previewed = evidence.evidence(matched, points)
    assert previewed.coverage == pytest.approx(matched.analysis.coverage)
    assert evidence.mentions(matched, BREAKFAST).sentences
    breakfast = new_point(matched, BREAKFAST)
    assert counts(publish(matched, [*points, breakfast]))[breakfast.id] == 3
    assert run(matched, mine=True).bundle.profile == "thorough"
    assert stored_scores(run(matched, profile="fast")) != stored_scores(
        run(matched, profile="thorough")
    )


def test_a_campaign_samples_the_scores_of_the_summaries(matched):
    arrive(matched, UNSURE)
    scores = stored_scores(run(matched, profile="thorough"))
    source = Source(key_point_sets=[matched.analysis.key_point_set], size=30)
    campaign = campaigns.create(None, "match", name="M", source=source)
    jobs.run(jobs.claim(matched.jobs.active().get().pk), sampling.run_job)
    draws = [draw for item in campaign.items.all() for draw in item.draws]
    assert draws
    assert [it["score"] for it in draws] == pytest.approx(
        [scores[it["sentence"]] for it in draws], abs=2e-4
    )


def test_the_editors_proposals_never_wait_for_the_cross_encoder(matched, monkeypatch):
    arrive(matched, UNSURE)
    run(matched, profile="thorough")
    monkeypatch.setattr(cross_encoder.CrossEncoder, "logits", None)
    assert evidence.proposals(matched, list(published(matched).values())).additions


def test_rescoring_reports_under_the_same_stage_and_can_be_cancelled(matched, monkeypatch):
    arrive(matched, UNSURE)
    monkeypatch.setattr(cross_encoder, "_PAIRS", 1)
    before, stages = matched.analysis, []

    def progress(stage, done=0, total=0):
        stages.append(stage)
        if stages.count("Matching sentences to key points") == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        analysis.run_job(matched, {"profile": "thorough"}, progress)
    matched.refresh_from_db()
    assert (matched.analysis, matched.bundle.profile) == (before, "fast")


def test_a_precision_is_never_claimed_from_the_other_profiles_scores(matched):
    with_match_labels(matched)
    assert Tradeoff(matched).pairs == 128
    with pytest.raises(InputError, match="scored by another matcher"):
        Tradeoff(run(matched, profile="thorough"))
    version = retrained(matched, part="match", epochs=1, remine=True)
    assert version.active
    assert bundles.load(matched.bundle).matcher.scorer
    assert Tradeoff(matched).ask(0.9).then.cut.precision >= 0.9
    with pytest.raises(InputError, match="scored by another matcher"):
        Tradeoff(run(matched, profile="fast"))
    assert "under the thorough profile" in matched.analysis.notes[0]


def test_the_api_takes_a_known_profile_only(hotels, api):
    url = f"/api/v1/domains/{hotels.slug}/analyses/"
    assert api.post(url, {"profile": "slow"}, format="json").status_code == 400
    assert api.post(url, {"profile": "thorough"}, format="json").status_code == 202
    assert hotels.jobs.get().params["profile"] == "thorough"
