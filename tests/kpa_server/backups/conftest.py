import pytest


@pytest.fixture(autouse=True)
def installation(transactional_db, settings, tmp_path):
    """With files of its own. A backup is no part of any transaction."""
    settings.MEDIA_ROOT = tmp_path / "files"
