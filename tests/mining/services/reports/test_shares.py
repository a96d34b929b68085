"""Every kind of share, recomputed in plain Python from the rows of matches."""

from calendar import monthrange
from collections import Counter, defaultdict
from datetime import date, timedelta
from random import Random
from statistics import fmean
from urllib.parse import parse_qs, urlencode

import pytest
from django.http import QueryDict
from scipy.stats import binomtest

from mining.models import AnalysedReview, Match
from mining.services import businesses, drilldown, filters, overrides, selections, summaries
from tests.analysed import DIRTY, NOISY, business_id, key_point_id
from tests.reported import POINTS, Kind, Said, add, reported_domain, tables

REGIONS = {"A": "North", "B": "North", "C": "South", "D": ""}


def invented(random, count):
    for _ in range(count):
        business = random.choice("AAABBCD")
        kind = random.choices(Kind.values, (16, 3, 1))[0]
        day = date(2022, 1, 1) + timedelta(random.randrange(1095))
        precision = random.choices(("day", "month", "year"), (80, 18, 2))[0]
        day = {"day": day, "month": day.replace(day=1), "year": date(day.year, 1, 1)}[precision]
        points = random.choices([*POINTS, "positive", "negative"], k=random.randrange(4))
        # So that there is a change to find.
        points = [it for it in points if business != "A" or it != DIRTY]
        points += [DIRTY] * (business == "A" and day.year == 2024)
        yield Said(
            business,
            () if kind == Kind.FOREIGN else tuple(points),
            random.choice((1, 2, 2.5, 3, 4, 5, None)),
            day if random.random() < 0.95 else None,
            precision,
            kind,
            random.choice(("", "family", "work & play")),
        )


class Recount:
    """Knows the tables and the documented meaning of a query string, and none of the counting."""

    def __init__(self, domain):
        seen = AnalysedReview.objects.filter(analysis=domain.analysis)
        self.seen = list(seen.select_related("review", "business"))
        self.made = defaultdict(set)
        matches = Match.objects.filter(analysis=domain.analysis, wording__isnull=False)
        for review, point in matches.values_list("sentence__review", "wording__key_point"):
            self.made[review].add(str(point))

    def base(self, query, kinds=None):
        asked = parse_qs(query)
        kinds = kinds or {Kind.ORDINARY, *(() if "bare" in asked else [Kind.BARE])}
        return [it.review for it in self.seen if it.kind in kinds and self.passes(it, asked)]

    def making(self, query):
        points = set(parse_qs(query)["key_point"][0].split(","))
        return [it for it in self.base(query) if self.made[it.pk] & points]

    def passes(self, seen, asked):
        review, first = seen.review, seen.review.date
        last = first and {
            "day": first,
            "month": first.replace(day=monthrange(first.year, first.month)[1]),
            "year": date(first.year, 12, 31),
        }.get(review.date_precision)
        own = {
            "stars": review.stars and str(int(review.stars + 0.5)),
            "business": str(seen.business_id),
            "region": seen.business.region,
            "column.trip": review.extras.get("trip"),
        }
        return (
            all(value in asked[name] for name, value in own.items() if name in asked)
            and all(value not in asked.get(f"not_{name}", ()) for name, value in own.items())
            and all(first and str(first) >= day for day in asked.get("from", ()))
            and all(last and str(last) <= day for day in asked.get("to", ()))
        )


def some_filters(random, domain):
    choices = {
        "from": [date(2022, 2, 11)],
        "to": [date(2024, 11, 20)],
        "stars": [1, 3, 4, 5],
        "region": ["North"],
        "business": [business_id(domain, name) for name in "AC"],
        "column.trip": ["family", "work & play"],
    }
    return urlencode({name: choices[name] for name in random.sample([*choices], 2)}, doseq=True)


def check_row(domain, raw, row):
    query = row["sentences"]
    base = raw.base(query)
    assert row["base"] == len(base)
    if "key_point" not in row:
        assert row["bare_verdicts"] == len(raw.base(query, {Kind.BARE}))
        assert row["not_english"] == len(raw.base(query, {Kind.FOREIGN}))
        return
    making = raw.making(query)
    assert row["reviews"] == len(making)
    selection = selections.select(domain, QueryDict(query))
    rows = drilldown.asked(selection, QueryDict(query)).quotes.keys
    assert sorted(selection.ledger.reviews["id"][rows]) == sorted(it.pk for it in making)
    if base:
        wilson = binomtest(len(making), len(base)).proportion_ci(method="wilson")
        expected = [100 * it for it in (len(making) / len(base), *wilson)]
        assert [row["percent"], row["low"], row["high"]] == pytest.approx(expected, abs=1e-4)
    if "stars_with" in row:
        groups = making, set(base) - set(making)
        with_it, without = (fmean(it.stars for it in group) for group in groups)
        found = [row["stars_with"], row["stars_without"], row["difference"]]
        assert found == pytest.approx([with_it, without, with_it - without], abs=1e-4)


def check_summaries(domain, raw, query):
    chosen = filters.parse(QueryDict(query), ["trip"])
    summary, base = summaries.summary(domain, chosen=chosen), raw.base(query)
    counts = Counter(point for it in base for point in raw.made[it.pk])
    assert {it.figure.topic.key: it.reviews for it in summary.shares if it.reviews} == counts
    assert len(summaries.unmatched_reviews(summary)) == sum(not raw.made[it.pk] for it in base)
    covered = []
    for row in summary.rows:
        own = [it for it in base if it.business_id == row.business.pk]
        matched = sum(bool(raw.made[it.pk]) for it in own)
        assert (row.reviews, row.matched_reviews) == (len(own), matched)
        assert row.mean_stars == pytest.approx(fmean(it.stars for it in own if it.stars))
        covered.append(matched / len(own))
    assert summary.coverage == pytest.approx(fmean(covered))


def check(domain, random, query):
    domain.refresh_from_db()
    raw, checked = Recount(domain), Counter()
    group = f"key_point={key_point_id(domain, DIRTY)},{key_point_id(domain)}"
    one = f"side=business:{business_id(domain, 'A')}"
    asked = [
        ("summary", ""),
        ("ranking", group),
        ("ranking", f"by=region&order=least&key_point={key_point_id(domain, NOISY)}"),
        ("compare", one),
        ("compare", f"{one}&side=region:North&side=rest"),
        ("trends", group),
        ("changes", ""),
        ("ratings", ""),
        ("conflicts", ""),
    ]
    for name, options in asked:
        for table, rows in tables(domain, name, f"{options}&{query}").items():
            for row in random.sample(rows, min(len(rows), 3)):
                assert ("bare=out" in row["sentences"]) == (name != "summary")
                check_row(domain, raw, row)
                checked[table] += 1
    check_summaries(domain, raw, query)
    return set(checked)


@pytest.mark.parametrize("seed", range(2))
def test_every_kind_of_share_agrees_with_the_raw_matches_as_they_change(analyst, seed):
    random = Random(seed)
    domain = reported_domain([*invented(random, 400)], REGIONS)
    assert check(domain, random, "") == {
        *("key_points", "ranking", "overall", "comparison", "trend", "halves", "changes"),
        *("movers", "ratings", "conflicts", "bases"),
    }

    for match in random.sample([*Match.objects.filter(polarity="negative").order_by("pk")], 8):
        point = key_point_id(domain, random.choice((DIRTY, NOISY)))
        mark = overrides.mark(domain, match.sentence_id, point, random.random() < 0.7, analyst)
    check(domain, random, some_filters(random, domain))

    overrides.undo(domain, mark.pk)
    add(domain, [*invented(random, 40)])
    merged, home = (business_id(domain, name) for name in "DB")
    businesses.merge(domain, [merged], home)
    check(domain, random, some_filters(random, domain))
