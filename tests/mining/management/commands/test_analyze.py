"""The main job from file to files, with the real models, on the invented sample."""

import csv
from collections import Counter
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

import mining
from mining.models import Analysis, Domain, KeyPoint, KeyPointSet, Match, VectorShard
from mining.services import analysis
from tests.matched import publish, published

pytestmark = pytest.mark.django_db


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


SAMPLE = read(Path(mining.__file__).parent / "sample" / "invented_hotels.csv")
ONE_HOTEL = [row | {"business": "One Inn"} for row in SAMPLE[:40]]


@pytest.fixture
def analyze(tmp_path):
    def run(rows, *options, domain="Hotels"):
        source, out, printed = tmp_path / "reviews.csv", tmp_path / domain, StringIO()
        with source.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        arguments = source, "--domain", domain, "--out", out, *options
        call_command("analyze", *arguments, stdout=printed, verbosity=0)
        tables = {path.stem: read(path) for path in out.glob("*.csv")}
        return tables | {
            "report": (out / "report.html").read_text("utf-8"),
            "printed": printed.getvalue(),
        }

    return run


def polarities(result):
    return Counter(row["polarity"] for row in result["key_points"])


def test_every_count_can_be_recomputed_from_the_matches(analyze):
    result = analyze(SAMPLE)
    assert min(polarities(result).values()) >= 12
    assert max(polarities(result).values()) <= 30
    made = {(row["business"], row["review"], row["key_point"]) for row in result["matches"]}
    by_business = Counter((business, point) for business, _, point in made)
    totals = Counter(row["business"] for row in SAMPLE)
    assert {
        (r["business"], r["key_point"]): int(r["reviews"]) for r in result["summary"]
    } == by_business
    for row in result["summary"]:
        assert int(row["total_reviews"]) == totals[row["business"]]
        assert float(row["percent"]) == round(
            100 * int(row["reviews"]) / totals[row["business"]], 2
        )
    by_point = Counter(point for *_, point in made)
    assert {row["key_point"]: int(row["reviews"]) for row in result["key_points"]} == by_point

    stored = Analysis.objects.get()
    sides = {row["key_point"]: row["polarity"] for row in result["key_points"]}
    texts = dict(stored.domain.businesses.values_list("reviews__key", "reviews__text"))
    for row in result["matches"]:
        assert row["sentence"] == texts[row["review"]][int(row["start"]) : int(row["end"])]
        assert row["polarity"] == sides[row["key_point"]]
        assert float(row["score"]) >= stored.threshold
    assert stored.coverage > 0.7


def test_the_same_reviews_in_another_order_give_the_same_summary_and_are_not_encoded_again(analyze):
    first = analyze(SAMPLE[:100])
    shards = VectorShard.objects.count()
    second = analyze(SAMPLE[:100][::-1], domain="Reversed")
    assert (first["key_points"], first["summary"]) == (second["key_points"], second["summary"])
    assert VectorShard.objects.count() == shards


def test_one_business_with_40_reviews_gets_a_summary(analyze):
    result = analyze(ONE_HOTEL)
    assert min(polarities(result)["positive"], polarities(result)["negative"]) >= 5
    assert Analysis.objects.get().coverage > 0.6
    assert "One Inn" in result["report"]


def test_reviews_without_stars_are_mined_on_their_wording(analyze):
    result = analyze([{"text": row["text"]} for row in SAMPLE[:80]])
    assert min(polarities(result)["positive"], polarities(result)["negative"]) >= 5
    assert "no stars" in result["printed"]


def test_only_positive_reviews_say_why_there_are_no_negative_key_points(analyze):
    result = analyze([row for row in SAMPLE[:80] if int(row["stars"]) >= 4])
    assert set(polarities(result)) == {"positive"}
    for shown in (result["printed"], result["report"]):
        assert "no negative key points: they are mined from reviews below 2.5 stars" in shown


def test_reviews_that_make_no_point_say_so(analyze):
    result = analyze([{"stars": 5, "text": "Good"}, {"stars": 1, "text": "..."}])
    assert result["key_points"] == result["matches"] == []
    assert "no positive key points" in result["printed"]


def test_given_key_points_are_matched_and_hostile_text_stays_text(analyze, tmp_path):
    points = tmp_path / "points.csv"
    points.write_text(
        "key_point,polarity\nThe staff are rude,negative\nGreat golf course,positive\n"
    )
    rude = "=The staff were very rude <to us>."
    rows = [
        {
            "business": "@Inn <x>",
            "stars": 5,
            "text": f"Café 🍰 nearby. {rude} Rude staff all round.",
        },
        {"business": "@Inn <x>", "stars": 1, "text": "We came in May."},
    ]
    result = analyze(rows, "--key-points", points)
    assert [list(row.values()) for row in result["key_points"]] == [
        ["Great golf course", "positive", "0"],
        ["The staff are rude", "negative", "1"],
    ]
    assert [row["sentence"] for row in result["matches"]] == [f"'{rude}", "Rude staff all round."]
    assert [(row["business"], row["percent"]) for row in result["summary"]] == [
        ("'@Inn <x>", "50.0")
    ]
    assert "&lt;to us&gt;" in result["report"]
    assert "@Inn <x>" not in result["report"]


def test_a_second_run_keeps_the_first_and_the_ids_of_its_key_points(analyze):
    analyze(ONE_HOTEL)
    key_points, first = KeyPoint.objects.count(), Match.objects.count()
    analyze(ONE_HOTEL)
    assert (KeyPoint.objects.count(), Match.objects.count()) == (key_points, 2 * first)
    assert Domain.objects.get().analysis.key_point_set.version == 2


def test_vectors_whose_files_were_deleted_are_encoded_again(analyze):
    before = analyze(ONE_HOTEL)
    VectorShard.objects.earliest("pk").vectors.delete(save=False)
    assert analyze(ONE_HOTEL)["summary"] == before["summary"]


def test_a_run_stopped_at_the_last_moment_leaves_the_old_summaries_and_nothing_else(analyze):
    analyze(ONE_HOTEL)
    domain = Domain.objects.get()
    counts = [model.objects.count() for model in (Analysis, KeyPoint, KeyPointSet, Match)]

    def stop(stage, done=0, total=0):
        if stage == "Saving the summaries":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        analysis.run_job(domain, {"key_points": [["Nice pool", "positive"]]}, stop)
    assert [model.objects.count() for model in (Analysis, KeyPoint, KeyPointSet, Match)] == counts
    assert Domain.objects.get().analysis == domain.analysis


def test_the_paper_preset_says_when_its_filters_leave_nothing(analyze):
    with pytest.raises(CommandError, match="50 or more reviews"):
        analyze(ONE_HOTEL, "--preset", "paper")


def test_an_unusable_output_folder_is_refused_before_anything_is_imported(analyze, tmp_path):
    (tmp_path / "Hotels").touch()
    with pytest.raises(CommandError, match="Cannot write"):
        analyze(ONE_HOTEL)
    assert not Domain.objects.exists()


def test_mining_beside_an_approved_set_says_where_the_new_key_points_are(analyze):
    assert "were kept" not in analyze(ONE_HOTEL)["printed"]
    domain = Domain.objects.get()
    publish(domain, list(published(domain).values())[:1])
    assert "were kept. Newly mined ones are version 3" in analyze(ONE_HOTEL)["printed"]
