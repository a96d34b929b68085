"""Removing what analyses leave behind. A domain runs one job at a time, and only that calls it."""

from django.db import transaction

from mining.models import AnalysedReview, Analysis, Domain, Match
from mining.services import cascade, key_points, opinions

# The one before the current keeps its rows, for the pages and downloads that are still reading it.
WHOLE_ANALYSES = 2


def discard_unfinished(domain: Domain) -> None:
    """What a cancelled, failed or killed run left, and all arrays but the current ones."""
    for analysis in domain.analyses.filter(finished=None).select_related("key_point_set"):
        _delete_rows(analysis)
        with transaction.atomic():
            chosen = analysis.key_point_set
            analysis.delete()
            if chosen.created >= analysis.started:
                own = [point.id for point in key_points.points(chosen)]
                chosen.delete()
                domain.key_points.filter(pk__in=own, wordings__entries=None).delete()
    opinions.discard_old(domain)


def trim_superseded(domain: Domain) -> None:
    """Older analyses keep their counts, but not their row for each sentence and review."""
    for analysis in domain.analyses.order_by("-pk")[WHOLE_ANALYSES:]:
        _delete_rows(analysis)


def _delete_rows(analysis: Analysis) -> None:
    for model in (Match, AnalysedReview):
        cascade.delete(model.objects.filter(analysis=analysis))
