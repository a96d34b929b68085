"""The main job: from a domain's reviews to its summaries."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from django.db import transaction
from django.utils import timezone

from mining.errors import InputError
from mining.kpa.presets import PRESETS, Preset
from mining.kpa.sampling import ReviewFacts
from mining.models import Analysis, Bundle, Domain, KeyPointSet
from mining.neural.bundle import Models
from mining.progress import Progress
from mining.services import bundles, key_points, match, mine, opinions, overrides, sentences
from mining.services.vectors import VectorCache

# Below this coverage, readers are told that the summaries leave most reviews out.
LOW_COVERAGE = 0.3


def run_job(domain: Domain, params: dict[str, Any], progress: Progress) -> dict[str, Any]:
    """Match the domain's reviews, and show the result to readers once it is whole.

    The key points are the stored set `key_point_set`, or `key_points` (pairs of text and polarity),
    else mined with `preset` if `mine` is set or the domain has none, else the domain's own. Mined
    ones never replace an approved set, and are only stored beside it. `profile` names the models.
    """
    started = timezone.now()
    _discard_unfinished(domain)
    given = [(text, polarity) for text, polarity in params.get("key_points") or ()]
    stored = None if given else _stored_set(domain, params)
    mining = bool(params.get("mine")) if stored else not given
    preset = PRESETS[params.get("preset") or "default"]

    reviews = sentences.split_reviews(domain, progress)
    if not reviews:
        raise InputError(f"“{domain}” has no reviews to analyse. Import some first.")
    store_mined = (
        _mine(domain, reviews, preset, params.get("profile"), progress) if mining else None
    )
    bundle = bundles.of_domain(domain, params.get("profile"), mining and not stored)
    models, cache = _encoded(reviews, bundle, progress)

    try:
        with transaction.atomic():
            if stored:
                chosen = stored
            elif store_mined:
                chosen = store_mined()
            else:
                chosen = key_points.create_set(domain, given, KeyPointSet.Source.GIVEN)
            analysis = domain.analyses.create(
                key_point_set=chosen,
                bundle=bundle,
                threshold=models.matcher.threshold,
                started=started,
            )
        match.fill(analysis, reviews, models, cache, progress)
        progress("Saving the summaries")
        with transaction.atomic():
            _publish(analysis, reviews, store_mined() if stored and store_mined else None)
    finally:
        _discard_unfinished(domain)
    return {"analysis": analysis.pk, "reviews": analysis.reviews, "coverage": analysis.coverage}


def _stored_set(domain: Domain, params: dict[str, Any]) -> KeyPointSet | None:
    """The set to match, unless a new one is wanted."""
    if "key_point_set" in params:
        return domain.key_point_sets.get(pk=params["key_point_set"])
    current = domain.analysis.key_point_set if domain.analysis else None
    if current and (current.approved or (current.entries.exists() and not params.get("mine"))):
        return current
    return None


def _encoded(
    reviews: Sequence[ReviewFacts], bundle: Bundle, progress: Progress
) -> tuple[Models, VectorCache]:
    models = bundles.load(bundle)
    cache = VectorCache(models)
    sentences.encode(reviews, cache, progress)
    return models, cache


def _mine(
    domain: Domain,
    reviews: Sequence[ReviewFacts],
    preset: Preset,
    profile: str | None,
    progress: Progress,
) -> Callable[[], KeyPointSet]:
    """Mine now, and return what stores the set, for the transaction that it belongs in."""
    eligible = mine.eligible(reviews, preset)
    bundle = bundles.of_domain(domain, profile, mining=True)
    mined = mine.mine(eligible, *_encoded(eligible, bundle, progress), preset, progress)
    fields = {"bundle": bundle, "settings": asdict(preset), "notes": mined.notes}
    return partial(
        key_points.create_set, domain, mined.key_points, KeyPointSet.Source.MINED, **fields
    )


def _publish(analysis: Analysis, reviews: Sequence[ReviewFacts], offer: KeyPointSet | None) -> None:
    overrides.lay_all(analysis)
    analysis.notes = _notes(analysis, reviews)
    if offer:
        analysis.notes.append(
            f"The approved key points were kept. The newly mined ones are version {offer.version}: "
            "the editor shows which of them are new."
        )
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
            "These reviews have no stars, so praise and complaints were told apart by their "
            "wording alone."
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
                own = [point.id for point in key_points.points(chosen)]
                chosen.delete()
                domain.key_points.filter(pk__in=own, wordings__entries=None).delete()
    opinions.discard_old(domain)
