import pytest
from django.db import OperationalError, connection

from annotation.models import Campaign, Judgment, Kappa
from annotation.services import campaigns, control, dashboard, standing
from tests.annotation.judged import BAD, GOOD, NO, YES, judge, own_items, running, simulate, spammed

pytestmark = pytest.mark.django_db


def kept(campaign):
    return {item.kept for item in own_items(campaign)}


def trail(person):
    return list(person.changes.order_by("pk").values_list("status", "automatic"))


def test_a_spammer_is_excluded_with_a_reason_and_spares_take_their_place():
    campaign, spammer = spammed()
    control.review(campaign)
    assert list(campaign.participants.filter(status="excluded")) == [spammer]
    assert "“Informative” is below the minimum of 0.3" in spammer.changes.get().reason
    assert set(spammer.judgments.values_list("kept", flat=True)) == {False}
    assert kept(campaign) == {10}
    assert {item.label.count for item in own_items(campaign)} == {10}


def test_a_campaign_is_due_only_after_something_has_happened():
    campaign, spammer = spammed()
    for _ in range(2):
        assert campaign in control.due()
        control.review(campaign)
    assert campaign not in control.due()
    assert trail(spammer) == [("excluded", True)]
    judge(campaign, "late", [GOOD])
    assert campaign in control.due()


def test_a_reinstated_annotator_counts_again_and_is_not_excluded_a_second_time(analyst):
    campaign, spammer = spammed()
    control.review(campaign)
    standing.decide(spammer, "included", "Looks fine to me", analyst)
    control.review(campaign)
    assert trail(spammer) == [("excluded", True), ("included", False)]
    assert spammer.judgments.filter(kept=True).count() == 100


def test_too_few_would_remain_so_the_analyst_decides_and_the_items_are_requeued(analyst):
    campaign, spammer = spammed(honest=9)
    control.review(campaign)
    assert "Only 9 annotators would remain" in campaign.halted
    assert (trail(spammer), spammer.flags.get().kind) == ([], "low_kappa")
    standing.decide(spammer, "excluded", "Random", analyst)
    assert kept(campaign) == {9}
    assert dashboard.of(campaign).labels == {"good": 0, "bad": 0, "undecided": 0}
    control.review(campaign)
    assert not campaign.halted


def test_an_exclusion_stands_until_it_is_recomputed_at_close():
    campaign, spammer = spammed()
    honest = campaign.participants.last()
    standing.decide_automatically(honest, "excluded", "An unlucky start")
    control.review(campaign)
    assert trail(honest) == [("excluded", True)]
    campaigns.move(campaign, "close")
    assert trail(honest) == [("excluded", True), ("included", True)]
    assert trail(spammer) == [("excluded", True)]


def test_someone_who_withdrew_leaves_kappa_and_labels_but_not_storage(analyst):
    campaign, spammer = spammed()
    standing.decide(spammer, "withdrawn", "Asked by mail", analyst)
    control.review(campaign)
    assert (spammer.kappas.count(), spammer.judgments.filter(kept=False).count()) == (0, 100)
    assert set(Kappa.objects.values_list("partners", flat=True)) == {10}


def test_a_team_gets_kappa_from_one_partner_and_only_flags():
    campaign = running("quality", 40, "team")
    spammer = simulate(campaign, "spammer", None)
    simulate(campaign, "careful", 1)
    control.review(campaign)
    assert (trail(spammer), spammer.flags.get().kind) == ([], "low_kappa")


@pytest.mark.parametrize(("preset", "excluded"), [("crowd", 0), ("paper", 6)])
def test_ways_of_saying_no_count_as_disagreement_only_in_the_paper_preset(preset, excluded):
    campaign = running("quality", 50, preset, judgments_per_item=3)
    for number, no in enumerate(["too_specific", "no_aspect", "not_informative"] * 2):
        judge(campaign, number, [GOOD] * 4 + [BAD | {"informative": no}] * 46)
    campaigns.update(campaign, min_kappa={"informative": 0.6})
    control.review(campaign)
    assert campaign.participants.filter(status="excluded").count() == excluded


def test_items_that_were_not_drawn_at_random_give_no_kappa():
    campaign, _ = spammed()
    campaign.items.update(random=False)
    control.review(campaign)
    assert not Kappa.objects.exists()


def test_flags_cover_someone_who_has_no_kappa():
    campaign = running(count=20)
    careful = judge(campaign, "careful", [YES, NO] * 10, seconds=6)
    hasty = judge(campaign, "hasty", [YES] * 20, seconds=0.4)
    for check in campaign.items.filter(role="check")[:2]:
        Judgment.objects.create(
            campaign=campaign, item=check, participant=hasty, answers=YES, correct=False
        )
    control.review(campaign)
    assert {flag.kind for flag in hasty.flags.all()} == {"constant", "too_fast", "failed_checks"}
    assert not careful.flags.exists()


def test_a_clicker_who_was_only_flagged_is_excluded_at_close():
    campaign, spammer = spammed(min_kappa={"informative": 0.15, "multiple_aspects": 0.15})
    control.review(campaign)
    assert (trail(spammer), spammer.flags.get().kind) == ([], "low_kappa")
    campaigns.move(campaign, "close")
    assert trail(spammer) == [("excluded", True)]


def on_reading_rulings(act):
    """Do it once, in the middle of a review: after κ, and before the labels are stored."""
    pending = [act]

    def watch(execute, sql, *rest):
        if pending and "annotation_adjudication" in sql:
            pending.pop()()
        return execute(sql, *rest)

    return connection.execute_wrapper(watch)


def review_what_is_due():
    for campaign in control.due():
        control.review(campaign)
    assert not control.due()


def test_a_review_at_close_that_the_database_cuts_short_is_made_again():
    def restart():
        raise OperationalError

    campaign = running()
    judge(campaign, "a", [YES, YES, NO])
    control.review(campaign)
    with on_reading_rulings(restart), pytest.raises(OperationalError):
        campaigns.move(campaign, "close")
    review_what_is_due()
    assert dashboard.of(campaign).labels == {"correct": 2, "incorrect": 1, "undecided": 0}


def test_a_review_that_a_close_overtakes_does_not_cost_the_labels_made_at_close():
    campaign = running()
    judge(campaign, "a", [YES, YES, NO])
    with on_reading_rulings(lambda: campaigns.move(Campaign.objects.get(), "close")):
        control.review(campaign)
    review_what_is_due()
    assert dashboard.of(campaign).labels == {"correct": 2, "incorrect": 1, "undecided": 0}
