import pytest

from tests.editing import started


@pytest.fixture
def draft(hotels, analyst):
    return started(hotels, analyst)
