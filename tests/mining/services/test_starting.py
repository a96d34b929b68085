import pytest

from mining.errors import InputError
from mining.services.starting import start_analysis
from tests.analysed import unanalysed_domain


def test_a_domain_without_reviews_is_refused(analyst):
    with pytest.raises(InputError, match="Import some first"):
        start_analysis(unanalysed_domain(), analyst)


def test_an_analysis_may_queue_behind_the_first_import(analyst):
    domain = unanalysed_domain()
    domain.jobs.create(kind="import")
    assert start_analysis(domain, analyst).status == "queued"


def test_matching_again_needs_key_points(analyst):
    with pytest.raises(InputError, match="no key points yet"):
        start_analysis(unanalysed_domain("Good coffee."), analyst, mine=False)


def test_given_key_points_turn_mining_off(analyst):
    given = [("Good coffee.", "positive")]
    job = start_analysis(unanalysed_domain("Nice."), analyst, key_points=given)
    assert job.params == {"mine": False, "preset": "default", "key_points": [list(given[0])]}
