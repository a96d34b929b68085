import pytest

from mining.kpa import wording

CORPUS = ["The rooms were noisy at night", "We found the rooms were noisy"] * 20


@pytest.mark.parametrize(
    "worse",
    [
        "The rooms where noisy.",
        "The rooms were NOISY.",
        "The rooms were noisy!!",
        "We found the rooms were noisy.",
    ],
)
def test_a_plain_sentence_makes_the_better_heading(worse):
    plain, other = wording.plainness(["The rooms were noisy.", worse], CORPUS)
    assert plain > other


def test_a_heading_keeps_its_words():
    assert wording.heading("free  WiFi\nworks") == "Free WiFi works"
