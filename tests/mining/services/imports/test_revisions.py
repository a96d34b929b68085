import pytest

from mining.services import domains, imports
from tests.review_files import LONG, bring, live, table

HEADER = ("hotel", "date", "stars", "text")
DAY = "2026-03-01"
KEPT = ("Inn", "2026-01-05", 5, "A fine stay")
SAID = "The shower in our room leaked all night and nobody came"


@pytest.fixture
def domain(db):
    return domains.create("Hotels")


def counts(domain, *rows):
    record = bring(domain, table(HEADER, *rows))
    return record.added, record.updated, record.unchanged


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ((DAY, 2, SAID), (DAY, 2, SAID.replace("leaked", "dripped"))),
        ((DAY, 2, SAID), (DAY, 4, f"{SAID}. Edit: they refunded us.")),
        ((DAY, 2, "Cold"), (DAY, 3, "Cold")),
        (("2 days ago", 2, "Cold"), (DAY, 2, "Cold")),
        (("a month ago", 5, LONG), ("a day ago", 2, f"{LONG} Update: it has gone downhill.")),
    ],
)
def test_an_edit_without_an_id_is_a_version_that_holds_and_can_be_undone(domain, old, new):
    old, new = ("Inn", *old), ("Inn", *new)
    counts(domain, KEPT, old)
    edit = bring(domain, table(HEADER, new, KEPT))
    assert (edit.added, edit.updated) == (0, 1)
    assert counts(domain, KEPT, old) == (0, 0, 2)
    assert live(domain) == sorted([KEPT[3], new[3]])
    imports.undo(edit)
    assert live(domain) == sorted([KEPT[3], old[3]])
    assert live(domain, "stars") == sorted([KEPT[2], old[2]])


def test_an_export_with_edits_adds_nothing_the_second_time_and_can_be_edited_again(domain):
    counts(domain, KEPT, ("Inn", DAY, 2, SAID))
    for text in (f"{SAID}. Awful.", f"{SAID}. Quite awful."):
        assert counts(domain, KEPT, ("Inn", DAY, 2, text)) == (0, 1, 1)
        assert counts(domain, KEPT, ("Inn", DAY, 2, text)) == (0, 0, 2)


@pytest.mark.parametrize(
    "later",
    [
        pytest.param([("Inn", DAY, 2, f"{SAID} up")], id="in an unrelated file"),
        pytest.param([KEPT, ("Inn", "2026-03-02", 2, f"{SAID} up")], id="on another day"),
        pytest.param([KEPT, ("Lodge", DAY, 2, f"{SAID} up")], id="of another business"),
        pytest.param([KEPT, *[("Inn", DAY, 2, SAID + end) for end in ("", " up")]], id="beside it"),
        pytest.param([KEPT, *[("Inn", DAY, 2, SAID + end) for end in ("!", " up")]], id="of two"),
    ],
)
def test_a_similar_review_replaces_nothing(domain, later):
    counts(domain, KEPT, ("Inn", DAY, 2, SAID))
    assert counts(domain, *later)[1] == 0
    assert SAID in live(domain)


def test_an_export_that_gained_its_dates_doubles_nothing(domain):
    said = ["Good", "Good", "Cold"]
    bring(domain, table(("hotel", "stars", "text"), *[("Inn", 4, text) for text in said]))
    dated = [("Inn", f"2026-03-0{n}", 4, text) for n, text in enumerate(said, 1)]
    assert counts(domain, *dated) == (0, 3, 0)
    assert counts(domain, *dated) == (0, 0, 3)


def test_importing_again_with_the_right_scale_corrects_the_stars(domain):
    content = table(("hotel", "rating", "text"), ("Inn", 4, "Cold"), ("Inn", 3, "Noisy"))
    bring(domain, content)
    bring(domain, content, scale=10)
    assert live(domain, "stars") == [1.5, 2]
