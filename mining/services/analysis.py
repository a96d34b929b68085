"""The main job: from a domain's reviews to its summaries."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from mining.errors import InputError
from mining.kpa.presets import PRESETS, Preset
from mining.kpa.sampling import ReviewFacts
from mining.models import Analysis, Bundle, Domain, KeyPointSet
from mining.neural.bundle import Models
from mining.progress import Progress
from mining.services import bundles, key_points, match, mine, overrides, sentences, tidying
from mining.services.vectors import VectorCache

# Below this coverage, readers are told that the summaries leave most reviews out.
LOW_COVERAGE = 0.3

_Store = Callable[[], KeyPointSet]


class _Plan(NamedTuple):
    """A set is stored only in the transaction that it belongs in, so a failed job leaves none."""

    matched: _Store
    bundle: Bundle
    offered: _Store | None = None


def run_job(domain: Domain, params: dict[str, Any], progress: Progress) -> dict[str, Any]:
    """Match the domain's reviews, and show the result to readers once it is whole.

    The key points are the stored set `key_point_set`, or `key_points` (pairs of text and polarity),
    else mined with `preset` if `mine` is set or the domain has none, else the domain's own. Mined
    ones never replace an approved set, and are only stored beside it. `profile` names the models.
    """
    started = timezone.now()
    tidying.discard_unfinished(domain)
    reviews = sentences.split_reviews(domain, progress)
    if not reviews:
        raise InputError(f"“{domain}” has no reviews to analyse. Import some first.")
    plan = _plan(domain, params, reviews, progress)
    models, cache = _encoded(reviews, plan.bundle, progress)
    try:
        with transaction.atomic():
            analysis = domain.analyses.create(
                key_point_set=plan.matched(),
                bundle=plan.bundle,
                threshold=models.matcher.threshold,
                started=started,
            )
        match.fill(analysis, reviews, models, cache, progress)
        progress("Saving the summaries")
        _publish(analysis, reviews, plan.offered)
    finally:
        tidying.discard_unfinished(domain)
    tidying.trim_superseded(domain)
    return {"analysis": analysis.pk, "reviews": analysis.reviews, "coverage": analysis.coverage}


def _plan(
    domain: Domain, params: dict[str, Any], reviews: Sequence[ReviewFacts], progress: Progress
) -> _Plan:
    profile = params.get("profile")
    bundle = partial(bundles.of_domain, domain, profile)
    if given := [(text, polarity) for text, polarity in params.get("key_points") or ()]:
        store = partial(key_points.create_set, domain, given, KeyPointSet.Source.GIVEN)
        return _Plan(store, bundle(mining=False))
    preset = PRESETS[params.get("preset") or "default"]
    mine_now = partial(_mine, domain, reviews, preset, profile, progress)
    if stored := _stored_set(domain, params):
        offered = mine_now() if params.get("mine") else None
        return _Plan(lambda: stored, bundle(mining=False), offered)
    return _Plan(mine_now(), bundle(mining=True))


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
) -> _Store:
    """Mine now, and return what stores the set."""
    eligible = mine.eligible(reviews, preset)
    bundle = bundles.of_domain(domain, profile, mining=True)
    mined = mine.mine(eligible, *_encoded(eligible, bundle, progress), preset, progress)
    fields = {"bundle": bundle, "settings": asdict(preset), "notes": mined.notes}
    return partial(
        key_points.create_set, domain, mined.key_points, KeyPointSet.Source.MINED, **fields
    )


@transaction.atomic
def _publish(analysis: Analysis, reviews: Sequence[ReviewFacts], offered: _Store | None) -> None:
    if offered:
        offered()
    overrides.lay_all(analysis)
    analysis.notes = _notes(analysis, reviews)
    analysis.finished = timezone.now()
    analysis.save()
    domain = analysis.domain
    domain.analysis, domain.bundle = analysis, analysis.bundle
    domain.save(update_fields=("analysis", "bundle"))


def _notes(analysis: Analysis, reviews: Sequence[ReviewFacts]) -> list[str]:
    notes = []
    chosen, earlier = analysis.key_point_set, analysis.domain.analysis
    if earlier and earlier.key_point_set.approved and chosen.created >= analysis.started:
        notes.append(
            "This list replaced the approved key points without a review. To bring those back, "
            f"roll back to version {earlier.key_point_set.version} under History."
        )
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
