"""Derived bundles, and the versions that put them to use."""

import copy

import pytest
import safetensors.numpy

from mining.errors import ConflictError, InputError
from mining.neural import profiles
from mining.services import bundles, versions, weights
from tests.labelled import MATCH, QUALITY, empty_domain

pytestmark = pytest.mark.django_db


def version(domain, part=QUALITY, threshold=0.123, active=True):
    """With every weight of the part doubled."""
    start = bundles.installed(domain)
    doubled = {name: 2 * array for name, array in bundles.weights_of(start, part).items()}
    head = start.manifest["heads"][part] | {"threshold": threshold}
    made = versions.record(domain, part, "head", bundle=bundles.derive(start, part, head, doubled))
    if active:
        versions.activate(made)
    return made


def ship(monkeypatch, encoder=None):
    """An upgrade with another sentiment threshold, and perhaps another encoder."""
    manifest, stored = copy.deepcopy(profiles.read("fast"))
    manifest["heads"]["sentiment"]["threshold"] = 0.999
    for head in manifest["heads"].values():
        head["encoder"] = encoder or head["encoder"]
    monkeypatch.setattr(profiles, "read", lambda profile: (manifest | {"name": profile}, stored))


def thresholds(domain, profile=None, mining=True):
    heads = bundles.of_domain(domain, profile, mining).manifest["heads"]
    return {name: head["threshold"] for name, head in heads.items()}


def test_a_derived_bundle_differs_in_one_part_and_is_stored_once_as_safetensors():
    domain = empty_domain()
    first, second, shipped = (
        version(domain).bundle,
        version(domain).bundle,
        bundles.installed(domain),
    )
    assert first == second != shipped == first.base
    assert weights.same_scores(first, shipped, MATCH)
    assert not weights.same_scores(first, shipped, QUALITY)
    assert safetensors.numpy.load_file(first.weights.path).keys() == weights.arrays(shipped).keys()
    assert bundles.load(first).thresholds.key_point_quality == 0.123


def test_retrained_parts_combine_and_stay_in_their_domain():
    domain, other = empty_domain(), empty_domain("Cafes")
    version(domain)
    version(domain, MATCH, 0.456)
    assert thresholds(domain).items() >= {QUALITY: 0.123, MATCH: 0.456}.items()
    assert bundles.of_domain(other, None, mining=True) == bundles.installed(other)


def test_a_retrained_part_is_carried_over_to_an_upgrade_with_the_same_encoder(monkeypatch):
    domain = empty_domain()
    domain.bundle = (made := version(domain)).bundle
    ship(monkeypatch)
    assert thresholds(domain).items() >= {QUALITY: 0.123, "sentiment": 0.999}.items()
    carried = bundles.of_domain(domain, None, mining=True)
    assert weights.same_scores(carried, made.bundle, QUALITY)
    assert bundles.of_domain(domain, None, mining=False) == made.bundle


def test_a_domain_stays_on_the_encoder_that_its_retrained_part_needs(monkeypatch):
    domain = empty_domain()
    made = version(domain)
    ship(monkeypatch, "another")
    assert bundles.of_domain(domain, None, mining=True) == made.bundle
    with pytest.raises(InputError, match="another encoder"):
        bundles.of_domain(domain, "large", mining=True)
    with pytest.raises(InputError, match="different encoders"):
        version(domain, MATCH)
    versions.roll_back(made)
    assert thresholds(domain)["sentiment"] == 0.999


def test_rolling_back_retraces_the_activations_and_ends_at_the_shipped_model():
    domain = empty_domain()
    first, skipped, third = (version(domain, threshold=n / 10, active=n != 2) for n in (1, 2, 3))
    domain.bundle = third.bundle
    assert (skipped.number, versions.roll_back(third)) == (2, first)
    with pytest.raises(ConflictError):
        versions.roll_back(third)
    assert thresholds(domain, mining=False)[QUALITY] == 0.1
    assert versions.roll_back(first) is None
    assert bundles.of_domain(domain, None, mining=False) == bundles.installed(domain)


def test_two_versions_that_replaced_each_other_still_lead_back_to_the_shipped_model():
    domain = empty_domain()
    first, second = version(domain), version(domain)
    versions.activate(first)
    assert [versions.roll_back(it) for it in (first, second, first)] == [second, first, None]


def test_a_real_domain_takes_no_version_made_from_sandbox_labels():
    labels = empty_domain("Trial", sandbox=True).label_sets.create(size=0, rows=[], sandbox=True)
    with pytest.raises(InputError, match="sandbox"):
        versions.record(empty_domain(), QUALITY, "head", labels=labels)
