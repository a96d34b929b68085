import os

import pytest
from django.test import Client
from rest_framework.test import APIClient

from kpa_server.accounts.models import User
from kpa_server.accounts.services import create_token
from mining.access import Role
from tests.analysed import analysed_domain

PASSWORD = "a long test password"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that any test needs, so a skip there hides a fault."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped under CI: {report.longrepr}"
    return report


# The same for a whole module that skips itself.
pytest_make_collect_report = pytest_runtest_makereport


@pytest.fixture
def annotator(db):
    return User.objects.create_user("annotator", PASSWORD, Role.ANNOTATOR)


@pytest.fixture
def analyst(db):
    return User.objects.create_user("analyst", PASSWORD, Role.ANALYST)


@pytest.fixture
def colleague(db):
    return User.objects.create_user("colleague", PASSWORD, Role.ANALYST)


@pytest.fixture
def admin(db):
    return User.objects.create_user("admin", PASSWORD, Role.ADMIN)


def signed_in(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def analyst_client(analyst):
    return signed_in(analyst)


@pytest.fixture
def api(analyst):
    """An API client with an analyst's token."""
    client = APIClient()
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {create_token(analyst, 'tests')}")
    return client


@pytest.fixture
def hotels(db):
    """A small analysed domain, with no models behind it."""
    return analysed_domain()


@pytest.fixture(scope="session")
def models():
    """The shipped bundle."""
    from mining.neural import bundle, profiles

    return bundle.Models(*profiles.read(profiles.FAST))


@pytest.fixture
def matched(db, monkeypatch):
    """A small domain with the real models behind it. Its previews need no worker."""
    # Here, so that tests which use no models do not wait for their libraries.
    from annotation.services.evidence import answering, asking
    from tests.matched import matched_domain

    monkeypatch.setattr(asking, "send", answering.answer)
    return matched_domain()


@pytest.fixture(scope="session")
def checkpoint(tmp_path_factory):
    """The folder of a tiny, untrained BERT."""
    from tests.checkpoints import tiny_checkpoint

    return tiny_checkpoint(tmp_path_factory.mktemp("checkpoint"))
