import random
from datetime import date

import pytest

from mining.errors import InputError
from mining.formats.options import Options, Question
from mining.formats.readings import open_files
from mining.formats.sources import Source
from mining.models import Business, Holding, Import, Review
from mining.services import domains, imports
from mining.services.imports import writing
from tests.review_files import LONG, SAMPLES, bring, live, source, table

WITH_IDS = ("review_id", "hotel", "stars", "text")


@pytest.fixture
def domain(db):
    return domains.create("Hotels")


def counts(record):
    return record.added, record.updated, record.unchanged


def test_importing_every_sample_twice_adds_nothing_and_stores_no_reviewer(domain):
    paths = sorted(SAMPLES.glob("*_*")) + sorted(SAMPLES.glob("[abpt]*"))
    files = [(Source.at(path), Options()) for path in paths]
    assert counts(imports.import_now(domain, open_files(files, {}))) == (21, 0, 0)
    domain.refresh_from_db()
    changed = domain.reviews_changed
    assert counts(imports.import_now(domain, open_files(files, domain.import_mapping))) == (
        0,
        0,
        21,
    )
    domain.refresh_from_db()
    assert domain.reviews_changed == changed
    stored = str([list(model.objects.values()) for model in (Review, Business, Import)])
    assert not any(person in stored for person in ("Guest ", "U1", "u1"))


def test_an_edit_is_a_new_version_that_an_older_export_does_not_revert(domain):
    first = table(WITH_IDS, ("a", "Inn", 2, "Cold"))
    bring(domain, first)
    later = bring(domain, table(WITH_IDS, ("b", "Inn", 5, "Hot"), ("a", "Inn", 4, "Warm now")))
    assert counts(later) == (1, 1, 0)
    assert counts(bring(domain, first)) == (0, 0, 1)
    assert live(domain) == ["Hot", "Warm now"]
    assert Review.objects.get(live=False).text == "Cold"


def test_moved_row_numbers_and_relative_dates_change_nothing(domain):
    header = ("id", "store", "review_time", "review", "rating")
    bring(
        domain,
        table(header, (1, "Quay", "a month ago", "Good", 4), (2, "Quay", "a month ago", "Good", 4)),
    )
    rows = [("a day ago", "Cold", 1), ("3 months ago", "Good", 4), ("3 months ago", "Good", 4)]
    later = table(header, *[(n, "Quay", *row) for n, row in enumerate(rows, 1)])
    assert counts(bring(domain, later)) == (1, 0, 2)
    assert counts(bring(domain, later, export_date=date(2026, 6, 15))) == (0, 3, 0)
    assert counts(bring(domain, later, export_date=date(2026, 9, 1))) == (0, 0, 3)
    assert live(domain, "date") == [date(2026, 3, 1), date(2026, 3, 1), date(2026, 6, 14)]


def test_review_ids_that_only_count_rows_overwrite_nothing(domain):
    bring(domain, table(WITH_IDS, (1, "Inn", 2, "Cold"), (2, "Inn", 5, "Hot")))
    later = table(WITH_IDS, (1, "Inn", 4, "New"), (2, "Inn", 2, "Cold"))
    assert counts(bring(domain, later)) == (1, 0, 1)
    assert live(domain) == ["Cold", "Hot", "New"]


def test_numbered_ids_that_hold_still_carry_edits(domain):
    bring(domain, table(WITH_IDS, (1, "Inn", 2, "Cold"), (2, "Inn", 5, "Hot")))
    later = table(WITH_IDS, (1, "Inn", 4, "Fixed"), (2, "Inn", 5, "Hot"))
    assert counts(bring(domain, later)) == (0, 1, 1)


def test_a_long_text_counts_once_across_files_and_a_short_one_once_for_each_id(domain):
    bring(domain, table(WITH_IDS, ("a", "Inn", 5, LONG), ("b", "Inn", 5, "Good")))
    bring(domain, table(WITH_IDS, ("c", "Inn", 4, LONG), ("d", "Inn", 5, "Good")))
    bring(domain, table(("hotel", "stars", "text"), ("INN", 5, LONG), ("INN", 5, "Good")))
    assert live(domain) == ["Good", "Good", LONG]


def test_a_later_export_under_another_file_name_joins_its_business(domain):
    rows = [(f"The soup was cold on visit {n}.",) for n in range(4)]
    bring(domain, table(("text",), *rows[:3]), "Inn.csv")
    assert counts(bring(domain, table(("text",), *rows), "Inn (1).csv")) == (1, 0, 3)
    bring(domain, table(("text",), ("The beer was warm all evening.",)), "Bar.csv.gz")
    assert set(live(domain, "business__name")) == {"Inn", "Bar"}


def test_a_business_known_by_its_id_takes_its_name_later(domain):
    files = [
        (Source.at(SAMPLES / f"yelp_{kind}.json"), Options()) for kind in ("review", "business")
    ]
    imports.import_now(domain, open_files(files[:1], {}))
    imports.import_now(domain, open_files(files, {}))
    assert live(domain, "business__name") == ["Juniper Inn", "Noodle Yard"]


def test_the_domain_remembers_columns_and_answers(domain):
    header = ("wing", "rating", "date", "text")
    first = table(header, ("East", 6, "01/02/2026", "Hot"))
    with pytest.raises(Question):
        bring(domain, first)
    bring(domain, first, business_column="wing", scale=10, date_order="day-first")
    bring(domain, table(header, ("West", 4, "03/04/2026", "Cold")))
    review = Review.objects.get(text="Cold")
    assert (review.business.name, review.stars, review.date) == ("West", 2, date(2026, 4, 3))


def test_an_export_of_one_branch_keeps_to_the_chains_branches(domain):
    header = ("store_name", "store_address", "text")
    bring(domain, table(header, ("Soup Co", "1 Quay", "Hot"), ("Soup Co", "2 Mill", "Cold")))
    assert counts(bring(domain, table(header, ("Soup Co", "1 Quay", "Hot")))) == (0, 0, 1)


def test_branches_that_come_one_file_each_stay_apart(domain):
    header = ("store_name", "store_address", "text")
    rows = [("Soup Co", "1 Quay", "Hot"), ("Soup Co", "2 Mill", "Cold")]
    for row in rows:
        bring(domain, table(header, row))
    assert counts(bring(domain, table(header, *rows))) == (0, 0, 2)
    assert live(domain, "business__name") == ["Soup Co", "Soup Co (2 Mill)"]


def test_an_import_is_unseen_until_it_ends_and_a_stopped_one_leaves_nothing(domain, monkeypatch):
    monkeypatch.setattr(writing, "BATCH_REVIEWS", 100)
    bring(domain, table(WITH_IDS, ("a", "Inn", 2, "Cold"), ("b", "Inn", 5, "Hot")))
    before = [list(model.objects.values()) for model in (Review, Business, Import, Holding)]
    rows = [(f"n{n}", "Bar", 5, f"Visit {n}") for n in range(150)]
    content = table(WITH_IDS, ("a", "Inn", 4, "Edited"), ("b", "Inn", 5, "Hot"), *rows)

    def stop_at_the_end(stage, done=0, total=0):
        if stage == "Finishing":
            assert Review.objects.count() == 153
            assert live(domain) == ["Cold", "Hot"]
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        imports.import_now(domain, open_files([(source(content), Options())], {}), stop_at_the_end)
    assert [list(model.objects.values()) for model in (Review, Business, Import, Holding)] == before


def test_a_file_whose_rows_are_all_skipped_fails_with_the_reasons(domain):
    with pytest.raises(InputError, match="no text: 2"):
        bring(domain, table(("stars", "text"), (5, ""), (4, "[deleted]")), text_columns=("text",))
    assert not Import.objects.exists()


@pytest.mark.parametrize("seed", range(8))
def test_overlapping_shuffled_exports_add_up_to_their_union(domain, seed):
    rng = random.Random(seed)
    said = ["Good", "Cold soup", *(f"{LONG} Visit {n}." for n in range(6))]
    world = [(f"Guest {n}", rng.choice("AB"), 5, rng.choice(said)) for n in range(30)]
    for size in (10, 20, 30, 15):
        export = rng.sample(world[:size], size)
        bring(
            domain,
            table(
                ("", "author", "hotel", "stars", "text"),
                *[(n, *row) for n, row in enumerate(export)],
            ),
        )
    distinct = {(who if len(text) < 20 else "", hotel, text) for who, hotel, _, text in world}
    assert live(domain) == sorted(text for *_, text in distinct)


def test_the_same_file_gives_the_same_keys_in_the_same_order(db):
    for name in ("One", "Two"):
        bring(domains.create(name), (SAMPLES / "scraped_maps.csv").read_bytes())
    keys = list(Review.objects.order_by("pk").values_list("key", flat=True))
    assert keys[:3] == keys[3:]
    assert len(set(keys)) == 3


def test_prefixed_ids_that_start_again_in_each_export_overwrite_nothing(domain):
    for said in (("Cold", "Hot", "Salty"), ("Noisy", "Quiet", "Dear")):
        bring(domain, table(WITH_IDS, *[(f"REV-{n}", "Inn", 4, it) for n, it in enumerate(said)]))
    assert len(live(domain)) == 6


def test_a_sites_long_numeric_id_carries_a_whole_rewrite(domain):
    bring(domain, table(WITH_IDS, (88123001, "Inn", 2, "Cold")))
    assert counts(bring(domain, table(WITH_IDS, (88123001, "Inn", 5, "Fixed")))) == (0, 1, 0)


def test_a_business_id_is_the_same_when_written_as_a_decimal(domain):
    for store in ("17", "17.0"):
        bring(domain, table(("store_id", "text"), (store, "Cold")))
    assert live(domain, "business__name") == ["17"]


def test_a_later_export_that_gained_business_ids_continues_the_named_businesses(domain):
    said = [f"The soup was cold on visit {n}." for n in range(3)]
    bring(domain, table(("hotel", "text"), *[("Inn", text) for text in said[:2]]))
    later = table(("hotel", "place_id", "text"), *[("Inn", "ChI1", text) for text in said])
    assert counts(bring(domain, later)) == (1, 0, 2)
    assert counts(bring(domain, later)) == (0, 0, 3)


def test_a_remembered_scale_that_many_ratings_belie_is_asked_about_once(domain):
    header = ("hotel", "rating", "text")
    bring(domain, table(header, ("Inn", 9, "Hot")))
    low = table(header, *[("Lodge", n % 5 + 1, f"Visit {n}") for n in range(30)])
    with pytest.raises(Question, match="--scale"):
        bring(domain, low)
    bring(domain, low, scale=10)
    for _ in range(2):
        assert counts(bring(domain, low)) == (0, 0, 30)
