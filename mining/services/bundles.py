"""Keeping bundles in storage, so that an upgrade never changes what a result came from."""

import json
from functools import lru_cache
from hashlib import sha256

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from mining.models import Bundle, Domain
from mining.neural import profiles
from mining.neural.bundle import Models


def shipped(profile: str) -> Bundle:
    """The stored copy of a profile's bundle, made on first use."""
    manifest, weights = profiles.read(profile)
    digest = sha256(json.dumps(manifest, sort_keys=True).encode() + weights).hexdigest()
    if found := Bundle.objects.filter(digest=digest).first():
        return found
    name = default_storage.save(f"bundles/{digest[:16]}.safetensors", ContentFile(weights))
    fields = {"profile": profile, "manifest": manifest, "weights": name}
    return Bundle.objects.get_or_create(digest=digest, defaults=fields)[0]


def of_domain(domain: Domain, profile: str | None, mining: bool) -> Bundle:
    """The bundle to analyse with.

    Matching the same key points again keeps the domain's models, so that its shares stay
    comparable. Mining anew takes up those of the installed version.
    """
    if domain.bundle and not profile and not mining:
        return domain.bundle
    return shipped(
        profile or (domain.bundle.profile if domain.bundle else profiles.DEFAULT_PROFILE)
    )


@lru_cache(maxsize=1)
def load(bundle: Bundle) -> Models:
    with bundle.weights.open("rb") as file:
        return Models(bundle.manifest, file.read())
