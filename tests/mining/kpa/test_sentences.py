import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mining.kpa import sentences


def texts(review):
    return [review[start:end] for start, end in sentences.split(review)]


@pytest.mark.parametrize(
    "expected",
    [
        ["The room was clean.", " The staff were rude."],
        ["fries were cold.", "staff didnt care"],
        ["Great location", "\nKind staff"],
        ["Loved it!!!", "Will be back"],
        ["we waited ages.", " nobody came"],
        ["It cost $5.50 a night.", "Then it rose."],
        ["Best BBQ.", "Staff were kind."],
        ["So slow...", " Never again."],
        ["Café Zoë 🍰 was lovely.", " Go."],
        ["Noisiest hotel ever", " The room faced a club."],
        ["We ate at The Anchor and We liked it."],
        ["Mr. Lee booked it on booking.com for 5 p.m. that day."],
        ["The U.S. plugs fit, e.g. by the bed."],
        ["It was fine... but not great."],
        ["We walked to St.Paul's and back."],
    ],
)
def test_reviews_split_where_a_reader_would(expected):
    assert texts("".join(expected)) == [sentence.strip() for sentence in expected]


def test_bullets_are_not_part_of_a_sentence():
    assert texts("- Clean rooms\n* Good food • Thin walls") == [
        "Clean rooms",
        "Good food",
        "Thin walls",
    ]


def test_text_without_words_has_no_sentences():
    assert texts(" ... !!! 👍\n") == []


def test_text_without_punctuation_is_cut_between_words():
    pieces = texts("the soup was cold " * 200)
    assert max(map(len, pieces)) <= sentences.MAX_CHARACTERS
    assert " ".join(pieces).split() == ["the", "soup", "was", "cold"] * 200


def test_punctuation_is_not_counted_as_tokens():
    assert sentences.count_tokens("Check-in didn't take $5.50 - wow !") == 5


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from([*"aB9é.!?…\n -•'\"()🍰", "cold", "Mr", "I", ". ", "com"])).map(
        "".join
    )
)
def test_sentences_are_in_order_and_lose_no_letter(review):
    spans = sentences.split(review)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all(sentence and sentence == sentence.strip() for sentence in texts(review))
    assert list(filter(str.isalnum, "".join(texts(review)))) == list(filter(str.isalnum, review))
