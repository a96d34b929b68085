from collections import Counter

import pytest

from annotation.crowd.rules import by_majority, by_paper, shares_of

UNANIMOUS = {
    "valid": "yes",
    "sentiment": "positive",
    "informative": "yes",
    "multiple_aspects": "no",
}
REST = {"valid": "no", "sentiment": "neutral", "informative": "yes", "multiple_aspects": "no"}


def shares(question, total=100, **counts):
    """Unanimous for a good key point, but for one question."""
    votes = {name: Counter({option: total}) for name, option in UNANIMOUS.items()}
    votes[question] = Counter(counts) + Counter({REST[question]: total - sum(counts.values())})
    return shares_of(votes)


@pytest.mark.parametrize(
    ("question", "counts", "label"),
    [
        ("valid", {"yes": 86}, "good"),
        ("valid", {"yes": 85}, "undecided"),
        ("valid", {"yes": 80}, "undecided"),
        ("valid", {"yes": 79}, "bad"),
        *(
            ("sentiment", {side: count}, label)
            for side in ("positive", "negative")
            for count, label in ((61, "good"), (60, "undecided"), (50, "undecided"), (49, "bad"))
        ),
        ("sentiment", {"positive": 49, "negative": 49}, "bad"),
        ("sentiment", {"mixed": 100}, "bad"),
        ("informative", {"no_aspect": 39}, "good"),
        ("informative", {"no_aspect": 40}, "undecided"),
        ("informative", {"no_aspect": 60}, "undecided"),
        ("informative", {"no_aspect": 61}, "bad"),
        ("informative", {"too_specific": 30, "not_informative": 30}, "undecided"),
        ("informative", {"too_specific": 30, "not_informative": 31}, "bad"),
        ("multiple_aspects", {"yes": 57}, "good"),
        ("multiple_aspects", {"yes": 58}, "undecided"),
        ("multiple_aspects", {"yes": 84}, "undecided"),
        ("multiple_aspects", {"yes": 85}, "bad"),
    ],
)
@pytest.mark.parametrize("separate_noes", [True, False])
def test_every_boundary_of_table_8(question, counts, label, separate_noes):
    assert (
        by_paper("quality", shares(question, **counts), separate_noes=separate_noes).value == label
    )


def test_shares_are_exact_where_floats_would_add_up_to_more_than_the_boundary():
    votes = shares("informative", 10, too_specific=2, not_informative=4)
    assert 0.2 + 0.4 > 0.6
    assert by_paper("quality", votes, separate_noes=True).value == "undecided"


def test_the_three_noes_add_up_unless_the_table_is_read_as_printed():
    votes = shares("informative", too_specific=50, no_aspect=50)
    assert by_paper("quality", votes).value == "bad"
    assert by_paper("quality", votes, separate_noes=True).value == "undecided"


@pytest.mark.parametrize(
    ("rule", "counts", "label"),
    [
        (by_paper, {"yes": 7, "no": 1}, "correct"),
        (by_paper, {"yes": 6, "no": 1, "faulty": 1}, "incorrect"),
        (by_paper, {"yes": 17, "no": 3}, "correct"),
        (by_paper, {"yes": 84, "no": 16}, "incorrect"),
        (by_majority, {"yes": 1}, "correct"),
        (by_majority, {"yes": 2, "no": 1, "faulty": 1}, "undecided"),
        (by_majority, {"yes": 1, "no": 1, "faulty": 1}, "incorrect"),
    ],
)
def test_a_match_needs_85_percent_or_else_a_majority_of_yes(rule, counts, label):
    assert rule("match", shares_of({"match": Counter(counts)})).value == label


@pytest.mark.parametrize(
    ("yes", "decision"), [(3, ("good", 0.75)), (2, ("undecided", None)), (1, ("bad", 0.75))]
)
def test_by_majority_the_weakest_question_decides(yes, decision):
    assert by_majority("quality", shares("valid", 4, yes=yes)) == decision
