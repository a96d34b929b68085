"""A report as a file to hand over."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from django.contrib.staticfiles import finders
from django.core.paginator import Paginator
from django.http import Http404
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.text import slugify

from mining.formats import archives, sheets
from mining.services.reports.base import Report
from mining.services.reports.changes import Changes

SENTENCES = 3
STYLESHEETS = ("css/app.css", "css/reports.css")


class File(NamedTuple):
    name: str
    media_type: str
    pieces: Iterator[bytes]


def as_data(report: Report) -> dict[str, Any]:
    analysis = report.source.analysis
    bases = [
        {
            "of": label,
            "base": it.reviews,
            "bare_verdicts": it.bare,
            "bare_verdicts_in_base": not it.filters.without_bare,
            "not_english": it.foreign,
            "sentences": it.filters.query,
        }
        for label, it in report.bases
    ]
    return {
        "report": report.name,
        "title": report.title,
        "domain": analysis.domain.name,
        "sandbox": analysis.domain.sandbox,
        "analysis": analysis.pk,
        "key_point_set": analysis.key_point_set.version,
        "approved": analysis.key_point_set.approved,
        "filters": report.selection.described,
        "tables": report.tables() | {"bases": bases},
    }


def as_html(report: Report) -> bytes:
    """The page's own markup and styles. A number links to its best sentences, further down."""
    shares = {it.query: it for it in report.quoted() if it.reviews}
    examples = report.examples([*shares.values()], SENTENCES)
    anchors = {query: f"#sentences-{n}" for n, query in enumerate(shares, 1)}
    context = {
        "report": report,
        "page": Paginator(report.listed, len(report.listed) or 1).page(1),
        "link": anchors.get,
        "unfolded": True,
        "styles": _styles(),
        "examples": [
            (it, report.selection.under(it.filters).described, texts)
            for it, texts in zip(shares.values(), examples, strict=True)
        ],
    }
    return render_to_string("reports/file.html", context).encode()


def _as_json(report: Report) -> bytes:
    return json.dumps(as_data(report), ensure_ascii=False, indent=1).encode()


def _as_csv(report: Report) -> bytes:
    return "".join(sheets.as_csv(as_data(report)["tables"])).encode()


def _as_workbook(report: Report) -> bytes:
    about = as_data(report)
    tables = about.pop("tables")
    about["filters"] = "; ".join(about["filters"])
    described = [{"name": name, "value": value} for name, value in about.items()]
    return sheets.as_workbook(tables | {"about": described})


FORMATS: dict[str, tuple[str, Callable[[Report], bytes]]] = {
    "html": ("text/html; charset=utf-8", as_html),
    "xlsx": ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", _as_workbook),
    "csv": ("text/csv; charset=utf-8", _as_csv),
    "json": ("application/json", _as_json),
}


def file(report: Report, extension: str) -> File:
    name = f"{_slug(report.title)}.{extension}"
    if extension == "zip" and isinstance(report, Changes):
        return File(name, "application/zip", archives.zipped(_members(report)))
    if extension not in FORMATS:
        raise Http404(f"There is no such format. Choose from {', '.join(FORMATS)}.")
    media_type, write = FORMATS[extension]
    return File(name, media_type, iter([write(report)]))


def _members(report: Changes) -> Iterator[tuple[str, bytes]]:
    report.source.pinned()
    yield "what-changed.html", as_html(report)
    yield "what-changed.xlsx", _as_workbook(report)
    for business, own in report.of_each_business():
        yield f"businesses/{_slug(business.name)}-{business.pk}.html", as_html(own)


def _slug(text: str) -> str:
    return slugify(text, allow_unicode=True)[:60] or "report"


@cache
def _styles() -> SafeString:
    paths = (Path(str(finders.find(name))) for name in STYLESHEETS)
    return SafeString("".join(path.read_text("utf-8") for path in paths))
