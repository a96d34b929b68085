import gc
import weakref

import pytest

from annotation.services.editor import effects
from annotation.services.evidence import corpus, warming
from tests.editing import edit, started
from tests.matched import FRIENDLY, run

# The warm-up's threads have connections of their own.
pytestmark = pytest.mark.django_db(transaction=True)


def warm():
    for thread in warming.warm_up():
        thread.join()


def test_an_open_draft_is_ready_before_anyone_asks(matched, analyst, monkeypatch):
    draft = started(matched, analyst)
    edit(draft, analyst, "rephrase", FRIENDLY, text="Friendly staff.")
    warm()
    monkeypatch.delattr(corpus.Corpus, "products")
    assert effects.support(draft).coverage > 0


def test_the_worker_lets_go_of_superseded_arrays(matched):
    warm()
    held = weakref.ref(corpus.of(matched.analysis.opinions))
    run(matched)
    warm()
    gc.collect()
    assert held() is None
