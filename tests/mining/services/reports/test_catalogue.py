"""What each report concludes from reviews whose truth is known."""

from datetime import date

import pytest

from mining.errors import InputError
from mining.models import Opposites
from tests.analysed import DIRTY, FRIENDLY, NOISY, business_id, key_point_id
from tests.reported import RUDE, THEME, Kind, Said, built, reported_domain, some, tables

pytestmark = pytest.mark.django_db


def ranked(domain, options=""):
    rows = tables(domain, "ranking", f"key_point={key_point_id(domain, DIRTY)}&{options}")
    return [
        (it.get("business") or it["region"], it["reviews"], it["base"]) for it in rows["ranking"]
    ]


def monthly(business, count, out_of, year, months=range(1, 13), **facts):
    days = (date(year, month, 1) for month in months)
    return [it for day in days for it in some(business, count, out_of, day=day, **facts)]


def flagged(rows):
    return {it["key_point"] for it in rows if it["distinctive"]}


def test_two_of_five_does_not_outrank_three_hundred_of_a_thousand():
    domain = reported_domain([*some("Small", 2, 5), *some("Large", 300, 1000), *some("New", 0, 1)])
    assert [name for name, *_ in ranked(domain)] == ["Large", "Small", "New"]
    assert [name for name, *_ in ranked(domain, "order=least")] == ["Large", "Small", "New"]


def test_bare_verdicts_and_other_languages_do_not_flatter_a_business():
    padding = [*some("Padded", 0, 40, kind=Kind.BARE), *some("Padded", 0, 5, kind=Kind.FOREIGN)]
    reviews = [*some("Padded", 10, 20), *padding, *some("Plain", 6, 20)]
    domain = reported_domain(reviews, {"Padded": "North", "Plain": "North"})
    assert ranked(domain) == [("Padded", 10, 20), ("Plain", 6, 20)]
    assert ranked(domain, "by=region") == [("North", 16, 40)]
    [base] = tables(domain, "summary")["bases"]
    assert (base["base"], base["bare_verdicts"], base["not_english"]) == (80, 40, 5)


def test_a_theme_counts_a_review_once():
    domain = reported_domain([Said("Inn", (DIRTY, NOISY, DIRTY)), Said("Inn", (NOISY,))])
    counts = {it["key_point"]: it["reviews"] for it in tables(domain, "summary")["key_points"]}
    assert (counts[THEME], counts[NOISY], counts[DIRTY]) == (2, 2, 1)


def test_a_comparison_leads_with_what_holds_up_and_not_with_what_would_pass_alone():
    # 9 against 1 in 60 has p = 0.017 by itself, and is one of six comparisons.
    reviews = [
        *some("A", 25, 30),
        *some("A", 9, 30, RUDE),
        *some("B", 2, 30),
        *some("B", 1, 30, RUDE),
    ]
    domain = reported_domain(reviews)
    rows = tables(domain, "compare", f"side=business:{business_id(domain, 'A')}")["comparison"]
    assert flagged(rows) == {DIRTY, THEME} == {it["key_point"] for it in rows[:4]}
    assert [it["side"] for it in rows[:2]] == ["A", "The rest of Hotels"]


def test_no_review_is_on_two_sides_of_a_comparison():
    reviews = [*some("A", 1, 2), *some("B", 1, 3), *some("C", 1, 5)]
    domain = reported_domain(reviews, {"A": "North", "B": "North"})
    one = f"side=business:{business_id(domain, 'A')}"
    for query, expected in {
        f"{one}&side=region:North&side=rest": {
            "A": 2,
            "The rest of North": 3,
            "The rest of Hotels": 5,
        },
        f"{one}&region=North": {"A": 2, "The rest of North": 3},
    }.items():
        assert {
            it["of"]: it["base"] for it in tables(domain, "compare", query)["bases"]
        } == expected


@pytest.mark.parametrize(
    ("each_month", "precision", "window"),
    [(30, "day", "month"), (30, "month", "month"), (10, "day", "quarter"), (30, "year", "year")],
)
def test_a_window_is_wide_enough_and_no_finer_than_the_dates(each_month, precision, window):
    domain = reported_domain(monthly("Inn", 1, each_month, 2024, range(1, 7), precision=precision))
    assert (
        built(domain, "trends").window == built(domain, "trends", "window=month").window == window
    )


def test_a_trend_says_what_is_falling_and_counts_what_has_no_date():
    reviews = [*monthly("Inn", 3, 4, 2023), *monthly("Inn", 0, 4, 2024), Said("Inn", day=None)]
    report = built(reported_domain(reviews), "trends")
    before, after = report.verdict.cells
    assert (before.label, after.label, report.left_out) == ("2023", "2024", 1)
    assert after.distinctive
    assert after.difference == -0.75


def test_a_change_that_passes_only_by_itself_is_suggestive():
    reviews = [*monthly("Inn", 1, 40, 2023, [1]), *monthly("Inn", 9, 40, 2024, [1])]
    report = built(reported_domain(reviews), "trends")
    assert (report.verdict.distinctive, report.suggestive) == (False, True)


def test_what_changed_takes_longer_periods_for_a_smaller_business():
    busy = monthly("Busy", 3, 30, 2024, (11, 12))
    quiet = [
        *monthly("Quiet", 0, 5, 2024, range(1, 7)),
        *monthly("Quiet", 4, 5, 2024, range(7, 13)),
    ]
    domain = reported_domain([*busy, *quiet])
    report = built(domain, "changes")
    assert report.heading == "Dec 2024 against Nov 2024"
    assert not flagged(report.tables()["changes"])
    own = {business.name: it for business, it in report.of_each_business()}["Quiet"]
    assert own.heading == "Jul–Dec 2024 against Jan–Jun 2024"
    assert flagged(own.tables()["changes"]) == {DIRTY, THEME}
    on_screen = built(domain, "changes", f"business={business_id(domain, 'Quiet')}")
    assert own.tables() == on_screen.tables()
    chosen = built(domain, "changes", "from=2024-07-01&to=2024-09-30")
    assert chosen.heading == "Jul–Sep 2024 against Apr–Jun 2024"


def test_the_key_point_with_the_lowest_ratings_comes_first():
    reviews = [*some("Inn", 10, 10, RUDE, stars=1), *some("Inn", 20, 30, FRIENDLY, stars=5)]
    first, last = tables(reported_domain([*reviews, Said("Inn", (RUDE,), None)]), "ratings")[
        "ratings"
    ]
    assert (first["key_point"], first["reviews"], first["difference"]) == (RUDE, 10, -4)
    assert (last["key_point"], last["difference"]) == (FRIENDLY, 2)


def test_conflicting_views_need_both_sides():
    domain = reported_domain([*some("A", 3, 4, FRIENDLY), *some("B", 1, 6, RUDE)])
    rows = tables(domain, "conflicts")["conflicts"]
    assert [(it["key_point"], it["percent"]) for it in rows] == [(FRIENDLY, 30), (RUDE, 10)]
    assert not tables(domain, "conflicts", f"business={business_id(domain, 'A')}")["conflicts"]


def test_the_analysis_job_pairs_the_opposites(matched):
    from tests.matched import FRIENDLY, KEY_POINTS, published, run

    rude = "The staff were rude."
    run(matched, key_points=[*KEY_POINTS.items(), (rude, "negative")])
    pair = [published(matched)[text].id for text in (FRIENDLY, rude)]
    assert pair in Opposites.objects.get(analysis=matched.analysis).pairs


@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("summary", "busines=1"),
        ("summary", "column.city=Rome"),
        ("summary", "from=2024-02-01&to=2024-01-01"),
        ("ranking", "key_point=dirty"),
        ("ranking", "by=stars"),
        ("compare", "side=region:Atlantis"),
        ("compare", "&".join(f"side=business:{n}" for n in range(7))),
    ],
)
def test_an_option_that_cannot_be_used_is_refused(hotels, name, query):
    with pytest.raises(InputError):
        built(hotels, name, query)
