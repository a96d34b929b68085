from random import Random

from annotation.crowd import stopping
from annotation.crowd.simulation import SimulatedAnnotator
from tests.annotation.judged import BAD, GOOD, NO, YES


def test_newcomers_need_a_second_opinion_and_a_split_needs_a_third():
    given = {
        "one": [("a", GOOD)],
        "agreed": [("b", BAD), ("c", BAD)],
        "split": [("d", GOOD), ("e", BAD)],
        "other faults": [("f", BAD), ("g", GOOD | {"valid": "no"})],
        "unjudged": [],
    }
    assert stopping.unclear("quality", given) == ["one", "split", "other faults"]
    assert stopping.unclear("quality", given, most=2) == ["one"]
    assert stopping.unclear("quality", {}) == []


def test_one_judgment_is_enough_only_from_someone_who_has_proved_accurate():
    given = {n: [("a", YES), ("b", YES), ("clicker", (YES, NO)[n % 2])] for n in range(30)}
    given |= {"proved": [("a", NO)], "doubted": [("clicker", NO)]}
    assert stopping.unclear("match", given) == ["doubted"]


def test_labels_that_are_called_clear_are_right_that_often_for_far_fewer_judgments():
    random = Random(0)
    people = [SimulatedAnnotator(it) for it in (None, None, 0.7, 0.8, 0.8, 0.9, 0.9, 0.95)]
    truth = [random.choice(("yes", "no")) for _ in range(400)]
    queues = [random.sample(range(len(people)), 5) for _ in truth]
    given, asked = {n: [] for n in range(len(truth))}, range(len(truth))
    while asked:
        for n in asked:
            who = queues[n].pop()
            given[n].append((who, {"match": people[who].answer(truth[n], ("yes", "no"), random)}))
        asked = stopping.unclear("match", given)
    right = [
        2 * sum(it["match"] == truth[n] for _, it in votes) > len(votes)
        for n, votes in given.items()
    ]
    assert sum(right) / len(truth) > stopping.CLEAR
    assert sum(map(len, given.values())) < 3 * len(truth)
