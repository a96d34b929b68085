"""Keeping bundles in storage, so that an upgrade never changes what a result came from.

A domain's models are a shipped bundle with the domain's active versions laid over it.
"""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import sha256
from typing import Any

import numpy as np
import safetensors.numpy
from django.conf import settings
from numpy.typing import NDArray

from mining.errors import InputError
from mining.models import Bundle, Domain, ModelVersion
from mining.neural import heads, profiles
from mining.neural.bundle import Models
from mining.neural.device import device
from mining.neural.tuning.tuned import Shelf
from mining.services import checkpoints, files, versions
from mining.services.weights import arrays

Arrays = Mapping[str, NDArray[Any]]


def shipped(profile: str) -> Bundle:
    """The stored copy of a profile's bundle, made on first use."""
    return _stored(*profiles.read(profile), profile=profile)


def derive(
    bundle: Bundle, part: str, head: Mapping[str, Any], weights: Arrays | None = None
) -> Bundle:
    """A bundle like this one, but for one part.

    `head` is the part's whole entry in the manifest: `bundle.manifest["heads"][part] | changes`
    keeps what is not changed. `weights` are named without the part's prefix, and replace all of
    the part's; without them it keeps its own.
    """
    manifest = bundle.manifest | {"heads": bundle.manifest["heads"] | {part: dict(head)}}
    stored = arrays(bundle)
    if weights is not None:
        stored = {name: it for name, it in stored.items() if not name.startswith(f"{part}.")}
        stored |= {f"{part}.{name}": np.ascontiguousarray(it) for name, it in weights.items()}
    base = bundle.base or bundle
    return _stored(manifest, safetensors.numpy.save(stored), profile=base.profile, base=base)


def weights_of(bundle: Bundle, part: str) -> dict[str, NDArray[Any]]:
    """One part's weights as they are stored, without its prefix."""
    return dict(heads.section(arrays(bundle), part))


def of_domain(domain: Domain, profile: str | None, mining: bool) -> Bundle:
    """The bundle to analyse with, which always holds the domain's active versions.

    Matching the same key points again keeps the domain's other models, so that its shares stay
    comparable. Mining anew takes up those of the installed version, unless an active version was
    fitted on another encoder: the domain then stays on that one.
    """
    trained = list(versions.in_bundles(domain))
    if domain.bundle and not profile and not mining:
        wanted = domain.bundle.base or domain.bundle
    else:
        wanted = installed(domain, profile)
    base = base_for(trained, wanted)
    if base != wanted and domain.bundle and domain.bundle.profile == wanted.profile:
        # The version may have been fitted under the other profile, and the domain keeps its own.
        base = base_for(trained, domain.bundle.base or domain.bundle)
    if profile and base.profile != profile:
        raise InputError(
            f"“{domain}” uses retrained models that were fitted on another encoder than that of "
            f"the profile {profile!r}. On its Models page, go back to the shipped models; then "
            "change the profile and retrain. The labels are kept."
        )
    return overlaid(base, trained)


def installed(domain: Domain, profile: str | None = None) -> Bundle:
    """The bundle that this version of the product ships for the domain's profile."""
    return shipped(
        profile or (domain.bundle.profile if domain.bundle else profiles.DEFAULTS[device()])
    )


def base_for(trained: Iterable[ModelVersion], wanted: Bundle) -> Bundle:
    """`wanted` if all these versions can run on it, else the bundle that they were fitted on."""
    misfits = (it.bundle for it in trained if it.bundle and not versions.fits(it, wanted))
    misfit = next(misfits, None)
    return (misfit.base or misfit) if misfit else wanted


def overlaid(base: Bundle, trained: Iterable[ModelVersion]) -> Bundle:
    bundle = base
    for version in trained:
        if own := version.bundle:
            part = version.part
            head = own.manifest["heads"][part]
            # Beside a checkpoint the base's own head still shortlists pairs and names faults.
            weights = weights_of(own, part) if "encoder" in head else None
            bundle = derive(bundle, part, head, weights)
    return bundle


class Loaded(Models):
    """Models that know their bundle, so that a helper can load the same."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        weights = files.local(str(bundle.weights)).read_bytes()
        super().__init__(bundle.manifest, weights, Shelf(settings.SCORES_DIR, checkpoints.path))


def load(bundle: Bundle) -> Models:
    return _load(bundle.digest, bundle)


@lru_cache(maxsize=1)
def _load(digest: str, bundle: Bundle) -> Models:
    """The digest is in the cache's key, because a database may give an id out twice."""
    return Loaded(bundle)


def _stored(manifest: dict[str, Any], weights: bytes, **fields: Any) -> Bundle:
    digest = sha256(json.dumps(manifest, sort_keys=True).encode() + weights).hexdigest()
    if found := Bundle.objects.filter(digest=digest).first():
        return found
    name = files.write(f"bundles/{digest[:16]}.safetensors", weights)
    fields |= {"manifest": manifest, "weights": name}
    return Bundle.objects.get_or_create(digest=digest, defaults=fields)[0]
