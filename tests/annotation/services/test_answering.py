import random
from collections import Counter
from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from annotation.models import Batch, Campaign, Item, Judgment, Lease, Participant
from annotation.services import answering, assignment
from mining.errors import InputError
from tests.annotators import NO, YES, answer, at_work, running_campaign

pytestmark = pytest.mark.django_db


def first(key):
    return answering.resume(key)["items"][0]["id"]


def go_idle(key):
    Batch.objects.filter(key=key).exclude(expires=None).update(
        expires=timezone.now() - timedelta(1)
    )


def set_status(key, status):
    Participant.objects.filter(batches__key=key).update(status=status)
    assignment.recount_participant(Participant.objects.get(batches__key=key))


def keepers():
    return Counter(Judgment.objects.filter(kept=True).values_list("batch__key", flat=True))


def test_a_batch_ends_at_its_size_with_its_code_and_earnings():
    campaign = running_campaign(batch_size=5, hourly_rate=Decimal(18))
    standing = answer(at_work(campaign, "p", "prolific", "s"))
    assert (standing["stage"], standing["exit"], standing["done"]) == ("ended", "completed", 5)
    assert (standing["code"], standing["earned"]) == (campaign.code_completed, "0.20")


def test_a_double_submit_stores_once():
    key = at_work(running_campaign(), "a")
    lease = first(key)
    assert answering.submit(key, lease, YES, 3) == answering.submit(key, lease, YES, 3)
    assert list(Judgment.objects.values_list("answers", "seconds", "kept")) == [(YES, 3, True)]


def test_a_change_supersedes_the_answer_and_keeps_its_place():
    key = at_work(running_campaign(), "a")
    lease = first(key)
    answering.submit(key, lease, YES)
    assert answering.submit(key, lease, NO)["done"] == 1
    old, new = Judgment.objects.order_by("pk")
    assert (old.answers, old.superseded, old.kept) == (YES, True, False)
    assert (new.answers, new.kept, new.answered, new.item.kept) == (NO, True, old.answered, 1)
    assert [item["answers"] for item in answering.resume(key)["history"]] == [NO]


def test_changes_stop_at_a_limit_and_when_the_campaign_closes():
    key = at_work(running_campaign(), "a")
    lease = first(key)
    for version in range(answering.MAX_VERSIONS):
        answering.submit(key, lease, [YES, NO][version % 2])
    with pytest.raises(InputError, match="at most 20 times"):
        answering.submit(key, lease, YES)
    Campaign.objects.update(state="closed")
    with pytest.raises(InputError, match="has closed"):
        answering.submit(key, lease, YES)


@pytest.mark.parametrize(
    "bad", [{"match": "maybe"}, {}, [], "yes", YES | {"x": "no"}, {"match": []}]
)
def test_an_answer_that_was_not_offered_is_refused(bad):
    key = at_work(running_campaign(), "a")
    with pytest.raises(InputError, match="match"):
        answering.submit(key, first(key), bad)
    assert not Judgment.objects.exists()


def test_nobody_answers_anothers_item():
    campaign = running_campaign()
    with pytest.raises(InputError, match="not offered"):
        answering.submit(at_work(campaign, "a"), first(at_work(campaign, "b")), YES)


def test_a_skipped_item_goes_to_someone_else_and_another_takes_its_place():
    campaign = running_campaign(4, judgments_per_item=1, batch_size=3)
    key = at_work(campaign, "a")
    answering.submit(key, first(key), None)
    assert answer(key)["done"] == 3
    assert [item["text"] for item in answering.resume(at_work(campaign, "b"))["items"]] == [
        "The room 0 was very clean."
    ]


def test_all_taken_is_a_wait_that_ends_in_work_or_in_finished():
    campaign = running_campaign(3, judgments_per_item=1)
    slow, other = at_work(campaign, "slow"), at_work(campaign, "other")
    answer(slow, 1)
    waiting = answering.resume(other)
    assert (waiting["stage"], waiting["reason"]) == ("waiting", "taken")
    go_idle(slow)
    ended = answer(other)
    assert (ended["stage"], ended["reason"], ended["done"]) == ("ended", "finished", 2)


def test_a_late_answer_is_kept_if_there_is_room_and_is_otherwise_a_spare():
    campaign = running_campaign(2, judgments_per_item=1)
    slow, other = at_work(campaign, "slow"), at_work(campaign, "other")
    leases = [item["id"] for item in answering.resume(slow)["items"]]
    go_idle(slow)
    answer(other, 1)
    for lease in leases:
        answering.submit(slow, lease, YES)
    assert list(Judgment.objects.filter(batch__key=slow).order_by("pk").values_list("kept")) == [
        (False,),
        (True,),
    ]


def test_an_exclusion_uses_spares_first_then_requeues_and_can_be_undone():
    campaign = running_campaign(2, judgments_per_item=1)
    slow, spammer = at_work(campaign, "slow"), at_work(campaign, "spammer")
    lease = first(slow)
    go_idle(slow)
    answer(spammer)
    answering.submit(slow, lease, YES)
    set_status(spammer, "excluded")
    assert keepers() == {slow: 1}
    assert answer(at_work(campaign, "new"))["done"] == 1
    set_status(spammer, "included")
    assert keepers() == {spammer: 2}


@pytest.mark.parametrize("reason", ["paused", "stopped", "taken", "finished"])
def test_a_paid_worker_never_waits_and_leaves_paid(reason):
    campaign = running_campaign(6, judgments_per_item=1, min_shared=2)
    key, other = at_work(campaign, "p", "prolific", "s"), at_work(campaign, "other")
    lease = first(key)
    answer(other, 0 if reason == "taken" else 2)
    if reason == "paused":
        Campaign.objects.update(state="paused")
    if reason == "stopped":
        set_status(key, "excluded")
    answering.submit(key, lease, YES)
    standing = answer(key)
    assert (standing["reason"], standing["code"]) == (reason, campaign.code_completed)
    assert not Lease.objects.filter(batch__key=key, state="held").exists()


def test_an_answer_that_arrives_after_the_batch_was_cut_short_is_still_paid():
    campaign = running_campaign()
    key = at_work(campaign, "p", "prolific", "s")
    lease = first(key)
    Campaign.objects.update(state="paused")
    assert answering.resume(key)["code"] == campaign.code_no_work
    assert answering.submit(key, lease, YES)["code"] == campaign.code_completed


def test_a_colleague_waits_out_a_pause(annotator):
    key = at_work(running_campaign(), str(annotator.pk), "colleague")
    Campaign.objects.update(state="paused")
    assert answering.resume(key)["stage"] == "waiting"
    Campaign.objects.update(state="running")
    assert answer(key)["done"] == 20


def test_checks_are_hidden_marked_uncapped_and_never_kept():
    campaign = running_campaign(60, judgments_per_item=1, batch_size=20, check_share=0.2)
    Item.objects.filter(role="check", expected=NO).update(retired=True)
    for name in "abc":
        key = at_work(campaign, name)
        answer(key)
    checks = Judgment.objects.filter(item__role="check")
    assert list(checks.values_list("correct", "kept")) == [(True, False)] * 12
    history = answering.resume(key)["history"]
    assert {(*item, item["category"]) for item in history} == {
        ("id", "category", "text", "key_point", "answers", "Hotels")
    }


def test_a_consistency_item_takes_sixteen():
    campaign = running_campaign(2)
    campaign.items.filter(role="regular", position=0).update(role="consistency", needed=16)
    for name in range(17):
        answer(at_work(campaign, str(name)))
    assert sorted(Counter(Judgment.objects.values_list("item")).values()) == [8, 16]


@pytest.mark.parametrize("seed", range(3))
def test_whatever_happens_the_counters_are_true_and_the_earliest_are_kept(seed):
    rng = random.Random(seed)
    campaign = running_campaign(
        25, judgments_per_item=3, batch_size=8, min_shared=3, check_share=0.2
    )
    offered = []
    for _ in range(150):
        key = at_work(campaign, str(rng.randrange(4)), "platform", str(rng.randrange(3)))
        offered += [(key, item["id"]) for item in answering.resume(key)["items"]]
        if rng.random() < 0.2:
            go_idle(key)
        if rng.random() < 0.04:
            set_status(key, rng.choice(["excluded", "included", "included"]))
        answering.submit(*rng.choice(offered), rng.choice([YES, YES, NO, None]))
    for item in campaign.items.filter(role="regular"):
        included = item.judgments.filter(superseded=False, participant__status="included")
        kept = set(item.judgments.filter(kept=True))
        assert kept == set(included.order_by("answered", "pk")[:3])
        assert (item.kept, item.leased) == (len(kept), item.leases.filter(state="held").count())


@pytest.mark.parametrize(("items", "size"), [(7, 7), (60, 60), (150, 100)])
def test_progress_counts_only_the_items_that_remain_for_them(items, size):
    key = at_work(running_campaign(items, preset="team"), "a")
    assert answering.resume(key)["size"] == answer(key, 3)["size"] == size
    assert answering.submit(key, first(key), None)["size"] == min(items - 1, 100)


def test_answering_skipped_items_after_a_full_batch_stores_them_but_earns_no_more():
    key = at_work(running_campaign(batch_size=2, hourly_rate=Decimal(18)), "a")
    skipped = first(key)
    answering.submit(key, skipped, None)
    full = answer(key)
    assert answering.submit(key, skipped, YES) == full
    assert Judgment.objects.count() == 3
