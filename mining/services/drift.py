"""Whether the key points still cover the reviews that have come since they were mined."""

from collections import Counter
from typing import Any

from django.db.models import Count, Max, Q

from mining.kpa import proportions
from mining.models import AnalysedReview, Analysis, Import, KeyPointSet

# The latest imports are taken until they hold this many, so that older ones cannot hide a change.
RECENT_REVIEWS = 200
LEAST_DROP = 0.05
# Stricter than usual, since the question is asked again after every import.
ALPHA = 0.01
# Below this coverage, readers are told that the summaries leave most reviews out.
LOW_COVERAGE = 0.3
_LOW = "of reviews make any of these key points. Look at what matched nothing."


def update(analysis: Analysis) -> None:
    """Set what the analysis says of its own coverage, without saving it."""
    analysis.drift = _drift(analysis)
    analysis.notes = [note for note in analysis.notes if _LOW not in note]
    if analysis.coverage < LOW_COVERAGE and analysis.key_point_set.entries.exists():
        analysis.notes.append(f"Only {analysis.coverage:.0%} {_LOW}")


def _drift(analysis: Analysis) -> dict[str, Any]:
    """Bare verdicts are left out: no new key point would cover them."""
    domain, chosen = analysis.domain, analysis.key_point_set
    # Editing a set, or rolling back, does not look at the new reviews. Mining does.
    mined = domain.key_point_sets.filter(source=KeyPointSet.Source.MINED)
    since = mined.aggregate(last=Max("created"))["last"] or chosen.created
    later = domain.imports.filter(status=Import.Status.DONE, changed__gt=since)
    new = list(later.order_by("-changed").values_list("pk", flat=True))
    if not new:
        return {}
    seen = AnalysedReview.objects.filter(analysis=analysis, kind=AnalysedReview.Kind.ORDINARY)
    figures = {"reviews": Count("pk"), "matched": Count("pk", filter=Q(key_points__gt=0))}
    rows = seen.values_list("review__origin").annotate(**figures)
    by_import = {pk: dict(zip(figures, counts, strict=True)) for pk, *counts in rows}
    recent: Counter[str] = Counter()
    for pk in new:
        counts = by_import.pop(pk, {})
        recent.update(counts if recent["reviews"] < RECENT_REVIEWS else {})
    earlier = sum(map(Counter, by_import.values()), Counter[str]())
    if not (recent["reviews"] and earlier["reviews"]):
        return {}
    now, then = (it["matched"] / it["reviews"] for it in (recent, earlier))
    table = (it[name] for it in (recent, earlier) for name in ("matched", "reviews"))
    return {
        "reviews": recent["reviews"],
        "coverage": now,
        "earlier_coverage": then,
        "dropped": bool(then - now >= LEAST_DROP and proportions.p_values(*table) <= ALPHA),
    }
