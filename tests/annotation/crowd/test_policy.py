"""The policy on simulated annotators: no database, and a clock that only counts."""

import heapq
import random
from collections import Counter, defaultdict

import pytest

from annotation.crowd.policy import Policy, hide

POLICY = Policy(batch_size=100, check_share=0.08, min_shared=50)
SHIPPED_CHECKS = 16
LEASE_SECONDS = 900


def simulate(people, items, needed, choose=POLICY.choose):
    """Each person is (arrival, seconds an item, items until they stop). Returns who judged what."""
    room = [needed] * items
    judged, held, done, checks = defaultdict(set), defaultdict(list), Counter(), Counter()
    rng = random.Random(0)
    clock = [(arrival, person) for person, (arrival, _, _) in enumerate(people)]
    heapq.heapify(clock)
    while clock:
        now, person = heapq.heappop(clock)
        _, pace, output = people[person]
        if done[person] == output:
            for item in held.pop(person, []):
                if item is not None:
                    room[item] += 1
            continue
        if not held[person]:
            in_batch = done[person] % POLICY.batch_size
            count = min(POLICY.run, POLICY.batch_size - in_batch)
            due = min(POLICY.checks_due(in_batch, count), SHIPPED_CHECKS - checks[person])
            checks[person] += due
            view = [(i, i) for i in range(items) if room[i] and i not in judged[person]]
            chosen = choose(view[: POLICY.view], count - due)
            if not chosen:
                continue
            for item in chosen:
                room[item] -= 1
            held[person] = hide([None] * due, chosen, rng)
        if (item := held[person].pop(0)) is not None:
            judged[person].add(item)
        done[person] += 1
        heapq.heappush(clock, (now + (LEASE_SECONDS if done[person] == output else pace), person))
    return [judged[person] for person in range(len(people))], done


def share_with_kappa(judged, done):
    """Among those with 100 or more judgments."""
    busy = [person for person, count in done.items() if count >= 100]
    partners = [
        sum(len(judged[person] & other) >= POLICY.min_shared for other in judged) - 1
        for person in busy
    ]
    return sum(count >= 5 for count in partners) / len(busy)


def uneven(rng):
    return [
        (rng.uniform(0, 3600), rng.uniform(5, 25), int(rng.lognormvariate(5.8, 1)) + 1)
        for _ in range(30)
    ]


def one_batch_each(rng):
    return [
        (rng.uniform(0, 4 * 3600), rng.uniform(5, 25), rng.randint(1, 99) if drops else 100)
        for drops in rng.sample([True] * 30 + [False] * 170, 200)
    ]


@pytest.mark.parametrize("crowd", [uneven, one_batch_each])
@pytest.mark.parametrize("needed", [8, 10])
def test_nine_in_ten_of_those_with_100_judgments_get_a_kappa(crowd, needed):
    for seed in range(5):
        judged, done = simulate(crowd(random.Random(seed)), 2000, needed)
        assert share_with_kappa(judged, done) >= 0.9, seed
        assert max(Counter(item for items in judged for item in items).values()) == needed


def test_items_handed_out_at_random_leave_most_one_batch_workers_without_a_kappa():
    rng = random.Random(0)

    def at_random(view, count):
        return [item for _, item in rng.sample(view, min(count, len(view)))]

    assert share_with_kappa(*simulate(one_batch_each(rng), 2000, 10, at_random)) < 0.5


def test_a_run_is_distinct_open_items_and_as_long_as_it_can_be():
    rng = random.Random(1)
    for _ in range(200):
        positions, count = sorted(rng.sample(range(500), rng.randint(0, 300))), rng.randint(1, 100)
        chosen = POLICY.choose([(p, p) for p in positions], count)
        assert len(set(chosen) & set(positions)) == len(chosen) == min(count, len(positions))


def test_checks_keep_their_share_however_a_batch_is_cut():
    assert sum(POLICY.checks_due(done, 20) for done in range(0, 100, 20)) == 8
    assert POLICY.checks_due(6, 1) == 0
