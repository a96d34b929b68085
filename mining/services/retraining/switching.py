"""Changing the models in use, and bringing the summaries up to date with them."""

from dataclasses import asdict
from typing import Any

from django.db import transaction

from mining.kpa.presets import PRESETS
from mining.models import Bundle, Domain, Job, KeyPointSet, ModelVersion
from mining.services import starting, versions, weights

Part = ModelVersion.Part


def reanalysis(domain: Domain, part: str = Part.KEY_POINT_QUALITY) -> dict[str, Any]:
    """The analysis that shows a change to this part. A matcher keeps the key points."""
    mined = last_mined(domain)
    used = (name for name, it in PRESETS.items() if mined and _same(asdict(it), mined.settings))
    return {"mine": part != Part.MATCH or not domain.analysis_id, "preset": next(used, "default")}


def last_mined(domain: Domain) -> KeyPointSet | None:
    return domain.key_point_sets.filter(source=KeyPointSet.Source.MINED).order_by("version").last()


def remine(domain: Domain, user: Any, part: str = Part.KEY_POINT_QUALITY) -> Job:
    return starting.start_analysis(domain, user, **reanalysis(domain, part))


@transaction.atomic
def activate(version: ModelVersion, user: Any, *, remine: bool = True) -> Job | None:
    versions.activate(version)
    return _follow(version, user) if remine else None


@transaction.atomic
def roll_back(
    version: ModelVersion, user: Any, *, to_shipped: bool = False, remine: bool = True
) -> Job | None:
    versions.roll_back(version, to_shipped=to_shipped)
    return _follow(version, user) if remine else None


def shown(domain: Domain, part: str, version: ModelVersion | None) -> bool:
    """Whether the summaries were made with this version, or with None a shipped model."""
    if domain.analysis is None or part == Part.LANGUAGE_MODEL:
        return True
    used = domain.analysis.bundle
    wanted: Bundle = (version and version.bundle) or used.base or used
    if used == wanted:
        return True
    one, other = (it.manifest["heads"][part] for it in (used, wanted))
    if any(one.get(name) != other.get(name) for name in ("threshold", "checkpoint")):
        return False
    return "checkpoint" in one or weights.digest(used, part) == weights.digest(wanted, part)


def _follow(version: ModelVersion, user: Any) -> Job | None:
    domain = version.domain
    return remine(domain, user, version.part) if version.bundle_id and domain.analysis_id else None


def _same(preset: dict[str, Any], stored: dict[str, Any]) -> bool:
    """A set from before an upgrade lacks the settings that have been added since."""
    return bool(stored) and all(preset[name] == stored[name] for name in preset.keys() & stored)
