"""The main job: from a domain's reviews to its summaries."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.utils import timezone

from mining.errors import InputError
from mining.kpa.presets import PRESETS
from mining.kpa.sampling import ReviewFacts
from mining.models import Analysis, Domain, KeyPointSet
from mining.progress import Progress
from mining.services import bundles, key_points, match, mine, sentences
from mining.services.vectors import VectorCache

# Below this coverage, readers are told that the summaries leave most reviews out.
LOW_COVERAGE = 0.3


def run_job(domain: Domain, params: dict[str, Any], progress: Progress) -> dict[str, Any]:
    """Match the domain's reviews, and show the result to readers once it is whole.

    The key points are `key_points` (pairs of text and polarity) if given, else mined with `preset`
    if `mine` is set or the domain has none, else the domain's own. `profile` names the models.
    """
    started = timezone.now()
    _discard_unfinished(domain)
    given = [(text, polarity) for text, polarity in params.get("key_points") or ()]
    current = domain.analysis.key_point_set if domain.analysis else None
    reusable = current if current and current.entries.exists() and not params.get("mine") else None
    mining = not given and reusable is None
    preset = PRESETS[params.get("preset") or "default"]

    reviews = sentences.split_reviews(domain, progress)
    if not reviews:
        raise InputError(f"“{domain}” has no reviews to analyse. Import some first.")
    eligible = mine.eligible(reviews, preset) if mining else []
    bundle = bundles.of_domain(domain, params.get("profile"), mining)
    models = bundles.load(bundle)
    cache = VectorCache(models)
    sentences.encode(reviews, cache, progress)
    mined = mine.mine(eligible, models, cache, preset, progress) if mining else None

    try:
        with transaction.atomic():
            if mined:
                chosen = key_points.create_set(
                    domain,
                    mined.key_points,
                    KeyPointSet.Source.MINED,
                    bundle=bundle,
                    settings=asdict(preset),
                    notes=mined.notes,
                )
            elif given or reusable is None:
                chosen = key_points.create_set(domain, given, KeyPointSet.Source.GIVEN)
            else:
                chosen = reusable
            analysis = domain.analyses.create(
                key_point_set=chosen,
                bundle=bundle,
                threshold=models.matcher.threshold,
                started=started,
            )
        match.fill(analysis, reviews, models, cache, progress)
        progress("Saving the summaries")
        _publish(analysis, reviews)
    except BaseException:
        _discard_unfinished(domain)
        raise
    return {"analysis": analysis.pk, "reviews": analysis.reviews, "coverage": analysis.coverage}


@transaction.atomic
def _publish(analysis: Analysis, reviews: Sequence[ReviewFacts]) -> None:
    analysis.notes = _notes(analysis, reviews)
    analysis.finished = timezone.now()
    analysis.save()
    domain = analysis.domain
    domain.analysis, domain.bundle = analysis, analysis.bundle
    domain.save(update_fields=("analysis", "bundle"))


def _notes(analysis: Analysis, reviews: Sequence[ReviewFacts]) -> list[str]:
    notes = []
    chosen = analysis.key_point_set
    if chosen.source == KeyPointSet.Source.MINED and all(r.stars is None for r in reviews):
        notes.append(
            "These reviews have no stars, so praise and complaints were told apart by their wording alone."
        )
    if analysis.coverage < LOW_COVERAGE and chosen.entries.exists():
        notes.append(
            f"Only {analysis.coverage:.0%} of reviews make any of these key points. Look at what "
            "matched nothing. The models read English only."
        )
    return notes


def _discard_unfinished(domain: Domain) -> None:
    """Remove what a cancelled, failed or killed run left. A domain runs one job at a time."""
    for analysis in domain.analyses.filter(finished=None).select_related("key_point_set"):
        with transaction.atomic():
            chosen = analysis.key_point_set
            analysis.delete()
            if chosen.created >= analysis.started:
                chosen.delete()
                domain.key_points.filter(wordings__entries=None).delete()
