"""The files that an analysis is handed over in. Each is a stream of text."""

from collections.abc import Callable, Iterator
from pathlib import Path

from django.db.models import OuterRef, Subquery
from django.db.models.expressions import Combinable

from mining.formats.exports import csv_lines
from mining.models import Analysis, Sentence
from mining.services.report import report_html


def key_points_csv(analysis: Analysis) -> Iterator[str]:
    rows = analysis.saliences.filter(business=None).order_by(
        "-wording__polarity", "-reviews", "wording__text"
    )
    columns = "wording__text", "wording__polarity", "reviews"
    return csv_lines(("key_point", "polarity", "reviews"), rows.values_list(*columns))


def matches_csv(analysis: Analysis) -> Iterator[str]:
    rows = analysis.matches.exclude(wording=None).order_by("sentence__review_id", "sentence__start")
    columns: dict[str, str | Combinable] = {
        "business": "business__name",
        "review": "sentence__review__key",
        "sentence": Sentence.text_in_sql("sentence"),
        "key_point": "wording__text",
        "polarity": "polarity",
        "score": "score",
        "start": "sentence__start",
        "end": "sentence__end",
        "business_id": "business__key",
        "override": "override",
    }
    return csv_lines(list(columns), rows.values_list(*columns.values()).iterator())


def summary_csv(analysis: Analysis) -> Iterator[str]:
    base = analysis.summaries.filter(business=OuterRef("business"))
    rows = (
        analysis.saliences.exclude(business=None)
        .order_by(
            "business__name", "business__key", "-wording__polarity", "-reviews", "wording__text"
        )
        .values_list(
            "business__name",
            "wording__text",
            "wording__polarity",
            "reviews",
            Subquery(base.values("reviews")),
            "business__key",
            Subquery(base.values("foreign_reviews")),
        )
    )
    header = "business", "key_point", "polarity", "reviews", "total_reviews", "percent"
    return csv_lines(
        (*header, "business_id", "not_english"),
        (
            (*names, reviews, total, round(100 * reviews / total, 2), key, foreign)
            for *names, reviews, total, key, foreign in rows.iterator()
        ),
    )


FILES: dict[str, Callable[[Analysis], Iterator[str]]] = {
    "summary.csv": summary_csv,
    "key_points.csv": key_points_csv,
    "matches.csv": matches_csv,
    "report.html": report_html,
}


def write_all(analysis: Analysis, folder: Path) -> None:
    """A file of an earlier run is replaced only by a whole one."""
    for name, pieces in FILES.items():
        partial = folder / f".{name}.partial"
        try:
            with partial.open("w", encoding="utf-8", newline="") as file:
                file.writelines(pieces(analysis))
            partial.replace(folder / name)
        finally:
            partial.unlink(missing_ok=True)
