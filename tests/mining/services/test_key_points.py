from pathlib import Path

import pytest
from django.core.files.storage import default_storage

from mining.errors import Cancelled, InputError
from mining.models import KeyPointSet
from mining.services import analysis, deleting, key_points, overrides
from mining.services.report import report_html
from tests.matched import (
    BREAKFAST,
    FRIENDLY,
    LOCATION,
    counts,
    new_point,
    publish,
    published,
    run,
    sentence_id,
)


def folders(domain):
    return [it.name for it in Path(default_storage.path(f"opinions/{domain.pk}")).iterdir()]


def test_a_frozen_set_keeps_ids_and_lineage_and_is_approved(hotels, analyst):
    first, second, *_ = published(hotels).values()
    points = [first._replace(text="Kind staff.", merged=((second.id, second.text),))]
    frozen = key_points.freeze(hotels, points)
    assert (frozen.version, frozen.approved, key_points.points(frozen)) == (2, True, points)
    assert not hotels.analysis.key_point_set.approved
    assert key_points.publish(frozen, analyst).params == {"key_point_set": frozen.pk}
    with pytest.raises(InputError, match="listed once"):
        key_points.freeze(hotels, [first, first])


def test_two_wordings_of_one_key_point_are_two_key_points_in_one_set(hotels):
    first, *_ = published(hotels).values()
    key_points.freeze(hotels, [first._replace(text="Kind staff.")])
    pairs = [(first.text, "positive"), ("Kind staff.", "positive")]
    ids = [it.id for it in key_points.points(key_points.create_set(hotels, pairs, "given"))]
    assert ids[0] == first.id != ids[1]


def test_publishing_and_rolling_back_switch_the_summaries(matched, api):
    first, before, added = (
        matched.analysis.key_point_set,
        counts(matched),
        new_point(matched, BREAKFAST),
    )
    assert counts(publish(matched, [added])) == {added.id: 3}
    assert api.get("/api/v1/domains/inns/summary/").json()["approved"] is True
    assert "curated and approved" in "".join(report_html(matched.analysis))
    assert counts(run(matched, key_point_set=first.pk)) == before
    assert "nobody has approved" in "".join(report_html(matched.analysis))
    assert folders(matched) == [Path(matched.analysis.opinions).name]


def test_a_cancelled_publishing_keeps_the_summaries_the_set_and_drafts_key_points(matched):
    shown, drafted = matched.analysis, new_point(matched, "Still in a draft.")
    frozen = key_points.freeze(matched, [new_point(matched, BREAKFAST)])

    def progress(stage, *_):
        if stage == "Saving the summaries":
            raise Cancelled

    with pytest.raises(Cancelled):
        analysis.run_job(matched, {"key_point_set": frozen.pk}, progress)
    matched.refresh_from_db()
    assert [matched.analysis] == list(matched.analyses.all()) == [shown]
    assert KeyPointSet.objects.filter(pk=frozen.pk).exists()
    assert matched.key_points.filter(pk=drafted.id).exists()
    assert folders(matched) == [Path(shown.opinions).name]


def test_a_re_mine_is_offered_beside_an_approved_set_but_replaces_any_other(matched):
    points = published(matched)
    assert run(matched, mine=True).analysis.key_point_set.source == "mined"
    assert key_points.offered(matched) is None

    approved = publish(matched, [points[FRIENDLY], points[LOCATION]]).analysis.key_point_set
    assert run(matched, mine=True).analysis.key_point_set == approved
    assert any("breakfast" in it.text for it in key_points.points(key_points.offered(matched)))
    assert matched.analysis.notes == []
    assert key_points.offered(publish(matched, [points[FRIENDLY]])) is None


def test_deleting_a_domain_deletes_its_arrays(matched):
    folder = Path(default_storage.path(matched.analysis.opinions))
    deleting.delete(matched)
    assert not folder.parent.exists()


def test_a_list_replaces_an_approved_set_openly_and_rollback_brings_all_back(
    matched, analyst, analyst_client
):
    staff, place, *_ = published(matched).values()
    overrides.mark(matched, sentence_id(matched, BREAKFAST), place.id, True, analyst)
    publish(matched, [staff._replace(merged=((place.id, LOCATION),))])
    approved, before = matched.analysis.key_point_set, counts(matched)
    run(matched, key_points=[(FRIENDLY, "positive")])
    page = analyst_client.get("/domains/inns/").text
    assert "given in a list, not approved" in page
    assert f"roll back to version {approved.version}" in page
    assert counts(run(matched, key_point_set=approved.pk)) == before != {staff.id: 3}
    assert matched.analysis.notes == []


def test_superseded_analyses_keep_their_counts_but_not_their_matches(matched):
    for _ in range(2):
        run(matched)
    found = matched.analyses.order_by("pk")
    assert [it.matches.exists() for it in found] == [False, True, True]
    assert all(it.saliences.exists() for it in found)
