import json

import pytest

from mining.errors import InputError
from mining.formats import reviews
from mining.formats.options import Options
from mining.formats.readings import open_files
from mining.formats.sources import Source
from tests.review_files import LONG, SAMPLES, read, reading, source, table, texts

EXPECTED = json.loads((SAMPLES / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_reads_as_expected(name):
    found = read((SAMPLES / name).read_bytes())
    for (business, stars, date, text), wanted in zip(found, EXPECTED[name]["reviews"], strict=True):
        assert business == (wanted["business"] or "reviews")
        assert (stars, date) == (wanted["stars"], wanted["date"])
        assert wanted["text_contains"] in text
        assert not any(word in text for word in ("Guest", "sorry", "Thank", "Stars", "Original"))


def test_every_row_is_a_review_or_is_counted_with_its_reason():
    opened = reading(
        "review_id,text,stars,date\n"
        f'a,"{LONG}",5,2026-01-02\nb,"{LONG}",5,2026-01-02\na,Again,5,2026-01-02\nc,,5,2026-01-02\n'
        f"d,Hot, fresh,5,2026-01-02\ne,{'x' * 60_000},5,2026-01-02\nf,CafÃ©,many,soon\n"
    )
    assert len(list(opened.reviews())) == 2
    assert opened.tally.first_rows == {
        reviews.REPEATED_TEXT: [2],
        reviews.REPEATED_ID: [3],
        reviews.NO_TEXT: [4],
        reviews.RAGGED: [5],
        reviews.TOO_LONG: [6],
        reviews.BAD_STARS: [7],
        reviews.BAD_DATE: [7],
        reviews.DAMAGED: [7],
    }
    assert opened.tally.rows == 2 + opened.tally.skipped.total()


def test_a_broken_json_line_costs_only_itself():
    opened = reading('{"text": "Hot"}\n{"text": "Wa\n{"text": "Cold"}')
    assert [review.text for review in opened.reviews()] == ["Hot", "Cold"]
    assert opened.tally.skipped == {reviews.NOT_JSON: 1}


def test_a_long_text_counts_once_in_each_business():
    content = table(("hotel", "text"), ("A", LONG), ("A", LONG.replace(" ", "  ")), ("B", LONG))
    assert [business for business, *_ in read(content)] == ["A", "B"]


def test_equal_short_rows_are_one_review_only_if_people_could_be_told_apart():
    assert len(texts("stars,text\n5,Good\n5,Good")) == 2
    assert len(texts("author,text\nAnn,Good\nAnn ,Good\nBob,Good")) == 2


def yelp(*categories, businesses=None):
    listed = source(businesses) if businesses else Source.at(SAMPLES / "yelp_business.json")
    given = Options(categories=categories)
    (opened,) = open_files([(Source.at(SAMPLES / "yelp_review.json"), given), (listed, given)], {})
    return [(review.business_key, review.business) for review in opened.reviews()]


def test_yelps_business_file_names_and_filters_its_reviews():
    assert yelp() == [("b1", "Juniper Inn"), ("b2", "Noodle Yard")]
    assert yelp("restaurants") == [("b2", "Noodle Yard")]


def test_branches_with_one_name_get_their_addresses():
    listed = [{"business_id": f"b{n}", "name": "Soup Co", "address": f"{n} Quay"} for n in (1, 2)]
    assert yelp(businesses=listed) == [("b1", "Soup Co (1 Quay)"), ("b2", "Soup Co (2 Quay)")]


def test_an_unknown_category_is_refused_with_those_there_are():
    with pytest.raises(InputError, match=r"No business is in “Hotel”.*Hotels"):
        yelp("Hotel")


def test_either_of_yelps_files_alone_says_that_it_needs_the_other():
    with pytest.raises(InputError, match="with their review file"):
        read((SAMPLES / "yelp_business.json").read_bytes())
    with pytest.raises(InputError, match="give the business file"):
        read((SAMPLES / "yelp_review.json").read_bytes(), categories=("Hotels",))


def test_namesakes_at_two_addresses_are_pointed_out_and_can_be_parted():
    places = [("Regina", "1 Quay Road"), ("Regina", "2 Mill Lane"), ("Ritz", "3 High Street")]
    content = table(("hotel", "hotel_address", "text"), *[(*p, "Hot soup") for p in places])
    merged = reading(content)
    assert len({review.business_key for review in merged.reviews()}) == 2
    assert merged.tally.remarks == {reviews.OTHER_BRANCH.format("hotel_address"): 1}
    assert len({row[0] for row in read(content, business_id_column="hotel_address")}) == 3
