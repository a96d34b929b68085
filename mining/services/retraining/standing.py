"""Which models a domain uses, and what can be read of a version."""

from collections.abc import Callable
from typing import NamedTuple

from django.http import Http404, StreamingHttpResponse

from mining.formats.exports import csv_lines
from mining.kpa.folds import fold_of
from mining.models import Domain, ModelVersion
from mining.models.versions import Part
from mining.services import downloads, versions
from mining.services.reports.files import File
from mining.services.retraining import switching
from mining.services.retraining.frozen import Labels
from mining.services.retraining.options import TRAINERS

_COLUMNS = ("sentence", "key_point", "positive", "source", "random_draws", "fold", "out_of_fold")


class InUse(NamedTuple):
    part: Part
    version: ModelVersion | None
    """None for the shipped model."""
    shown: bool
    """The summaries were made with it."""


def parts(domain: Domain) -> list[InUse]:
    """Those that labels retrain, and any other that has been trained."""
    active = {it.part: it for it in versions.of_domain(domain).filter(active=True)}
    return [
        InUse(part, active.get(part), switching.shown(domain, part, active.get(part)))
        for part in Part
        if part in TRAINERS or part in active
    ]


def labels_file(version: ModelVersion, may_read: Callable[[str], bool]) -> StreamingHttpResponse:
    if version.labels is None:
        raise Http404("This version was not trained on a domain's labels.")
    labels = Labels.of(version.labels).rows
    scores = version.held_out or [None] * len(labels)
    rows = (
        (it.text, it.key_point, int(it.positive), it.source, it.draws, fold_of(it.text) + 1, score)
        for it, score in zip(labels, scores, strict=True)
        if may_read(it.source)
    )
    name = f"{version.domain.slug}-{version.part}-{version.number}-labels.csv"
    lines = (line.encode() for line in csv_lines(_COLUMNS, rows))
    return downloads.sent(File(name, "text/csv; charset=utf-8", lines))
