"""An evaluation's charts, and its results as CSV and SVG files."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePath

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from annotation.services.evaluation.results import Results
from mining.errors import InputError
from mining.formats.charts import Axis, LineChart, Series
from mining.formats.exports import csv_lines
from mining.kpa.evaluation import Point

MEDIA_TYPES = {".csv": "text/csv", ".svg": "image/svg+xml"}
AXES = {
    "review_coverage": Axis("Review coverage", percent=True),
    "matches_per_review": Axis("Mean matches per review", low=0),
}
_POINT = "threshold review_coverage matches_per_review correct pairs precision low high"
Rows = Iterator[list[object]]


def chart(results: Results, measure: str) -> LineChart:
    """One half of the paper's figure 2."""
    series = [
        Series(
            outcome.name,
            [getattr(point.reach, measure) for point in outcome.curve],
            [point.precision.value for point in outcome.curve],
            [point.precision.low for point in outcome.curve],
            [point.precision.high for point in outcome.curve],
        )
        for outcome in results.outcomes
    ]
    title = f"Precision against {AXES[measure].title.lower()}"
    ends = (
        f"{line.label} runs from {line.y[0]:.0%} at {line.x[0]:.2f} to {line.y[-1]:.0%} at "
        f"{line.x[-1]:.2f}."
        for line in series
        if line.x
    )
    return LineChart(
        f"{title}: {results.evaluation.domain}",
        series,
        AXES[measure],
        Axis(f"Precision (labels by {results.rule_name}, 95% bands)", high=1, percent=True),
        " ".join(ends) or "Too few pairs have been judged to draw anything.",
        height=260,
    )


def attachment(results: Results, name: str) -> HttpResponse:
    if name not in FILES:
        raise Http404(f"There is no such export. Choose from {', '.join(FILES)}.")
    evaluation = results.evaluation
    filename = f"{evaluation.domain.slug}-evaluation-{evaluation.pk}-{name}"
    return HttpResponse(
        FILES[name](results),
        content_type=f"{MEDIA_TYPES[PurePath(name).suffix]}; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, filename)},
    )


def write_all(results: Results, folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in FILES.items():
            (folder / name).write_text(content(results), "utf-8", newline="")
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error


def _point(point: Point) -> list[object]:
    return [*point.reach, *point.precision]


def _summary(results: Results) -> Rows:
    for it in results.outcomes:
        yield [it.name, results.rule, "in_use", *_point(it.in_use), it.precision_per_key_point]
        yield [it.name, results.rule, "compared", *_point(it.compared), None]


def _curves(results: Results) -> Rows:
    return ([it.name, results.rule, *_point(at)] for it in results.outcomes for at in it.curve)


def _key_points(results: Results) -> Rows:
    for it in results.outcomes:
        for rank, (text, matches) in enumerate(it.configuration.key_points, 1):
            yield [it.name, rank, text, matches, it.compared.reach.review_coverage]


def _guidelines(results: Results) -> Rows:
    for it in results.outcomes:
        yield [it.name, results.quality_rule, *it.guidelines, it.guidelines_undecided]


def _wrong_matches(results: Results) -> Rows:
    for it in results.outcomes:
        for errors in it.wrong_matches:
            counts = errors.key_point, len(errors.wrong), errors.judged, errors.faulty
            yield from ([it.name, results.rule, *counts, p.sentence, p.score] for p in errors.wrong)


def _pairs(results: Results) -> Rows:
    return ([it.name, results.rule, *pair] for it in results.outcomes for pair in it.pairs)


def _table(columns: str, rows: Callable[[Results], Rows], results: Results) -> str:
    rounded = ([round(c, 6) if isinstance(c, float) else c for c in row] for row in rows(results))
    return "".join(csv_lines(["configuration", *columns.split()], rounded))


def _drawing(measure: str, results: Results) -> str:
    return chart(results, measure).document()


FILES: dict[str, Callable[[Results], str]] = {
    "summary.csv": partial(_table, f"rule point {_POINT} precision_per_key_point", _summary),
    "curves.csv": partial(_table, f"rule {_POINT}", _curves),
    "key_points.csv": partial(_table, "rank key_point matches review_coverage", _key_points),
    "guidelines.csv": partial(_table, "rule good decided share low high undecided", _guidelines),
    "wrong_matches.csv": partial(
        _table, "rule key_point wrong judged faulty_votes sentence score", _wrong_matches
    ),
    "pairs.csv": partial(_table, "rule item sentence key_point score label faulty_votes", _pairs),
    **{f"{measure}.svg": partial(_drawing, measure) for measure in AXES},
}
