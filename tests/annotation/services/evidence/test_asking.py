import os
import pickle
import shutil
import socket

import pytest
from django.core.cache import caches
from django.core.files.storage import default_storage

from annotation.services.evidence import Point, Unavailable, asking, effect, evidence, proposals
from annotation.services.evidence.redis_cache import Json
from kpa_server.celery import app
from mining.services import overrides
from tests.matched import FRIENDLY, published, run, sentence_id


def test_an_unanalysed_domain_has_no_evidence(hotels):
    with pytest.raises(Unavailable, match="have been analysed"):
        evidence(hotels, [])


def test_too_many_key_points_are_refused(matched):
    with pytest.raises(Unavailable, match="at most"):
        evidence(matched, [Point(1, "Good.", "positive")] * (asking.MAX_POINTS + 1))


def test_a_missing_worker_is_named_but_an_answered_question_needs_none(matched, monkeypatch):
    points = list(published(matched).values())
    answer = evidence(matched, points)
    monkeypatch.setattr(asking, "send", lambda key: None)
    monkeypatch.setattr(asking, "START_SECONDS", 0)
    assert evidence(matched, points) == answer
    with pytest.raises(Unavailable, match="interactive worker, which is not running"):
        evidence(matched, points[1:])


def test_a_mark_and_its_undoing_each_outdate_the_cached_answer(matched, analyst):
    staff = published(matched)[FRIENDLY]

    def sentences():
        return evidence(matched, [staff]).key_points[staff.id].sentences

    assert sentences() == 4
    mark = overrides.mark(matched, sentence_id(matched, FRIENDLY), staff.id, False, analyst)
    assert sentences() == 3
    overrides.undo(matched, mark.pk)
    assert sentences() == 4


def test_deleted_arrays_come_back_with_a_new_matching(matched):
    shutil.rmtree(default_storage.path(matched.analysis.opinions))
    with pytest.raises(Unavailable, match="Match the reviews again"):
        evidence(matched, [])
    assert evidence(run(matched), []).reviews == 10


def test_expired_answers_leave_the_disk(matched, settings):
    folder = settings.DATA_DIR / "answers"
    on_disk = {"BACKEND": "django.core.cache.backends.filebased.FileBasedCache", "LOCATION": folder}
    settings.CACHES = settings.CACHES | {"answers": on_disk}
    evidence(matched, [])
    old, *fresh = folder.iterdir()
    os.utime(old, (0, 0))
    asking.discard_expired()
    assert set(folder.iterdir()) == set(fresh) != set()


def test_what_goes_through_redis_comes_back_the_same_and_no_pickle_is_read(matched):
    points = [it._replace(merged=((9, "Kind."),)) for it in published(matched).values()]
    question = asking.Question("effect", matched.pk, (points, points[1:]))
    for value in (question, effect(matched, *question.lists), proposals(matched, points), True):
        assert Json().loads(Json().dumps(value)) == value
    assert str(Json().loads(Json().dumps(Unavailable("Why.")))) == "Why."
    with pytest.raises(ValueError, match="decode"):
        Json().loads(pickle.dumps(question))


def test_a_redis_that_is_down_is_named_and_the_editor_still_opens(matched, settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        down = {
            "BACKEND": "annotation.services.evidence.redis_cache.Cache",
            "LOCATION": "redis://{}:{}".format(*closed.getsockname()),
        }
        settings.CACHES = settings.CACHES | {"answers": down}
        asking.prepare(matched)
        with pytest.raises(Unavailable, match="cannot reach the broker"):
            evidence(matched, [])


def test_the_way_into_the_editor_asks_once_for_a_warm_up(hotels, analyst_client, api, monkeypatch):
    sent = []
    monkeypatch.setattr(app, "send_task", lambda *task, **_: sent.append(task))
    for client, path in (
        (analyst_client, "/domains/hotels/editor/"),
        (api, "/api/v1/domains/hotels/drafts/"),
    ):
        caches["answers"].clear()
        caches["answers"].set(asking.ALIVE, True)
        client.get(path)
        client.get(path)
    caches["answers"].clear()
    assert sent == [("annotation.tasks.warm_up", [hotels.pk])] * 2
