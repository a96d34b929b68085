import pytest

from mining.errors import ConflictError, InputError
from mining.models import Job
from mining.services import businesses, domains, imports, summaries
from tests import growing
from tests.analysed import business_id
from tests.growing import ROWS, everything, file_of
from tests.review_files import LONG, bring, live, table

HARBOUR, ALPINE = "Harbour Inn", "Alpine Lodge"


@pytest.fixture
def domain(db):
    return domains.create("Inns")


def merge(domain, other, into):
    ids = business_id(domain, other), business_id(domain, into)
    businesses.merge(domain, ids, ids[1])
    return ids


def tally(record):
    return record.added, record.updated, record.unchanged


def test_a_merge_shows_at_once_as_matching_again_would_and_parting_takes_it_back(db):
    inns = growing.analysed()
    apart = everything(inns)
    alpine, harbour = merge(inns, ALPINE, HARBOUR)
    inns.refresh_from_db()
    assert summaries.summary(inns, harbour).reviews == len(ROWS)
    assert growing.is_as_if_matched_anew(inns)
    businesses.part(inns, alpine)
    assert everything(inns) == apart


def test_a_review_that_both_hold_counts_once_while_they_are_merged(db):
    inns = growing.analysed([*ROWS, ("x", HARBOUR, 5, LONG), ("y", ALPINE, 5, LONG)])
    alpine, _ = merge(inns, ALPINE, HARBOUR)
    assert inns.jobs.active().count() == 1
    assert growing.follow(inns).analysis.reviews == len(ROWS) + 1
    businesses.part(inns, alpine)
    assert growing.follow(inns).analysis.reviews == len(ROWS) + 2


def test_imports_and_their_undoing_follow_a_merge_though_both_use_the_same_ids(domain):
    first = file_of([("r1", "A", 5, "Warm"), ("r1", "B", 1, "Cold")])
    bring(domain, first, id_column="review_id")
    b, _ = merge(domain, "B", "A")
    assert tally(bring(domain, first)) == (0, 0, 2)
    second = bring(domain, file_of([("r1", "B", 1, "Cold and wet"), ("r2", "B", 3, "Mild")]))
    third = bring(domain, file_of([("r1", "A", 5, "Warm and dry")]))
    assert (tally(second), tally(third)) == ((1, 1, 0), (0, 1, 0))
    assert set(live(domain, "business__name")) == {"A"}
    imports.undo(second)
    assert live(domain) == ["Cold", "Warm and dry"]
    businesses.part(domain, b)
    assert live(domain, "business__name") == ["A", "B"]


def test_merging_a_merged_business_takes_along_those_merged_into_it(domain):
    file = table(("business", "text"), *((name, "Hot") for name in "ABC"))
    bring(domain, file)
    c, _ = merge(domain, "C", "B")
    merge(domain, "B", "A")
    assert tally(bring(domain, file)) == (0, 0, 3)
    businesses.part(domain, c)
    assert live(domain, "business__name") == ["A", "A", "C"]


def test_a_name_and_region_outlast_imports_under_the_old_name_and_the_new(domain):
    bring(domain, "business,text\nInn,Hot")
    businesses.change(domain, business_id(domain, "Inn"), "Grand  Inn", "North")
    bring(domain, "business,text\nInn,Hot\nInn,Wet\ngrand inn,Dry")
    assert live(domain, "business__name") == ["Grand Inn"] * 3
    assert [(it.region, it.size) for it in businesses.listed(domain)] == [("North", 3)]


def test_a_later_export_that_names_no_business_finds_the_renamed_one(domain):
    bring(domain, table(("text",), (LONG,)), "reviews.csv")
    businesses.change(domain, domain.businesses.get().pk, "Grand Inn")
    assert tally(bring(domain, table(("text",), (LONG,), ("Hot",)), "reviews (1).csv")) == (1, 0, 1)
    assert domain.businesses.get().name == "Grand Inn"


def test_what_would_confuse_businesses_is_refused(domain, hotels):
    bring(domain, "business,text\nA,Hot\nB,Wet")
    a, b = business_id(domain, "A"), business_id(domain, "B")
    for name in ("b", " ", "x" * 301):
        with pytest.raises(InputError):
            businesses.change(domain, a, name)
    with pytest.raises(InputError, match="not in this domain"):
        businesses.merge(domain, [business_id(hotels)], a)
    domain.jobs.create(kind=Job.Kind.IMPORT, status=Job.Status.RUNNING)
    with pytest.raises(ConflictError):
        businesses.merge(domain, [b], a)


def test_the_api_renames_groups_merges_and_separates(hotels, api):
    url = "/api/v1/domains/hotels/"
    inn, lodge = business_id(hotels), business_id(hotels, "alpine Lodge")
    assert (
        api.patch(f"{url}directory/{inn}/", {"name": "Quay", "region": "Coast"}).status_code == 200
    )
    api.post(f"{url}regions/", {"businesses": [lodge], "region": "coast"}, format="json")
    listed = api.get(f"{url}directory/?search=coast").data["results"]
    assert [(it["name"], it["region"]) for it in listed] == [
        ("alpine Lodge", "Coast"),
        ("Quay", "Coast"),
    ]
    merged = api.post(f"{url}directory/{inn}/merge/", {"businesses": [lodge]}, format="json").data
    assert (merged["reviews"], merged["merged"][0]["id"]) == (6, lodge)
    assert api.post(f"{url}directory/{lodge}/separate/").data["reviews"] == 2
