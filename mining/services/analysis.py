"""The main job: from a domain's reviews to its summaries."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import datetime
from functools import partial
from typing import Any

from django.db import transaction
from django.utils import timezone

from mining.errors import InputError
from mining.kpa.presets import PRESETS, Preset
from mining.kpa.sampling import ReviewFacts
from mining.models import Analysis, Domain, KeyPointSet, ModelVersion
from mining.progress import Progress
from mining.services import (
    arrivals,
    bundles,
    drift,
    key_points,
    ledgers,
    match,
    mine,
    overrides,
    preparing,
    sentences,
    tidying,
    versions,
)
from mining.services.vectors import VectorCache

_Store = Callable[[], KeyPointSet]
"""A set is stored only in the transaction that it belongs in, so a failed job leaves none."""


def run_job(domain: Domain, params: dict[str, Any], progress: Progress) -> dict[str, Any]:
    """Match the domain's reviews, and show the result to readers once it is whole.

    The key points are the stored set `key_point_set`, or `key_points` (pairs of text and polarity),
    else mined with `preset` if `mine` is set or the domain has none, else the domain's own. Mined
    ones never replace an approved set, and are only stored beside it. `profile` names the models.
    With `arrivals`, only the reviews that have changed are matched, if that gives the same result.
    """
    started = timezone.now()
    tidying.discard_unfinished(domain)
    try:
        analysis = (
            arrivals.catch_up(domain, started, progress) if _follows(domain, params) else None
        )
        analysis = analysis or _analyse(domain, params, started, progress)
    finally:
        tidying.discard_unfinished(domain)
    # Here, so that no reader waits for the new reviews to be read in.
    ledgers.of(analysis)
    tidying.trim_superseded(domain)
    return {"analysis": analysis.pk, "reviews": analysis.reviews, "coverage": analysis.coverage}


def _follows(domain: Domain, params: dict[str, Any]) -> bool:
    """With no key points to follow, new reviews are a new chance to mine some."""
    return "arrivals" in params and _stored_set(domain, params) is not None


def _analyse(
    domain: Domain, params: dict[str, Any], started: datetime, progress: Progress
) -> Analysis:
    ids = sentences.countable(domain)
    if not ids:
        raise InputError(f"“{domain}” has no reviews to analyse. Import some first.")
    profile, preset = params.get("profile"), PRESETS[params.get("preset") or "default"]
    chosen = _chosen(domain, params)
    bundle = bundles.of_domain(domain, profile, mining=chosen is None)
    mining = chosen is None or (params.get("mine") and not params.get("key_points"))
    if mining and preset != PRESETS["default"]:
        # Its filters may leave nothing to mine, which is better said before all is encoded.
        mine.eligible(sentences.take_in(ids, progress).english, preset)
    cache = VectorCache(bundles.load(bundle))
    intake = sentences.take_in(ids, progress, cache)
    if not intake.english:
        raise InputError(f"No review in “{domain}” is in English, and the models read only that.")
    mine_now = partial(_mine, domain, intake.english, preset, profile, cache, progress)
    offered = mine_now() if chosen and mining else None
    chosen = chosen or mine_now()
    with transaction.atomic():
        analysis = domain.analyses.create(
            key_point_set=chosen(),
            bundle=bundle,
            threshold=cache.models.matcher.threshold,
            started=started,
        )
    match.fill(analysis, intake, cache, progress)
    progress("Saving the summaries")
    preparing.prepare(analysis, cache.models)
    _publish(analysis, intake.english, offered)
    return analysis


def _chosen(domain: Domain, params: dict[str, Any]) -> _Store | None:
    """What gives the set to match, unless that is yet to be mined."""
    if given := [(text, polarity) for text, polarity in params.get("key_points") or ()]:
        return partial(key_points.create_set, domain, given, KeyPointSet.Source.GIVEN)
    if stored := _stored_set(domain, params):
        return lambda: stored
    return None


def _stored_set(domain: Domain, params: dict[str, Any]) -> KeyPointSet | None:
    """The set to match, unless a new one is wanted."""
    if "key_point_set" in params:
        return domain.key_point_sets.get(pk=params["key_point_set"])
    current = domain.analysis.key_point_set if domain.analysis else None
    if current and (current.approved or (current.entries.exists() and not params.get("mine"))):
        return current
    return None


def _mine(
    domain: Domain,
    reviews: Sequence[ReviewFacts],
    preset: Preset,
    profile: str | None,
    cache: VectorCache,
    progress: Progress,
) -> _Store:
    """Mine now, and return what stores the set. The reviews are in the cache."""
    eligible = mine.eligible(reviews, preset)
    bundle = bundles.of_domain(domain, profile, mining=True)
    models = bundles.load(bundle)
    if models.cache_key != cache.models.cache_key:
        cache = VectorCache(models)
        sentences.encode(eligible, cache, progress)
    mined = mine.mine(eligible, models, cache, preset, progress)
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
    drift.update(analysis)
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
    trained = versions.active(analysis.domain, ModelVersion.Part.MATCH)
    made = trained.bundle if trained and trained.labels_id else None
    if made and made.profile != analysis.bundle.profile:
        notes.append(
            f"The match threshold was set on labels under the {made.profile} profile, so it may "
            "give another precision here. Retrain the matcher, and use the new version."
        )
    if chosen.source == KeyPointSet.Source.MINED and all(r.stars is None for r in reviews):
        notes.append(
            "These reviews have no stars, so praise and complaints were told apart by their "
            "wording alone."
        )
    return notes
