from io import BytesIO

import pytest

from mining.services import files
from tests.stores import behaves_as_a_store


@pytest.fixture(autouse=True)
def empty_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


def test_a_folder_stores_lists_copies_and_deletes():
    behaves_as_a_store()


def test_a_write_that_fails_half_way_leaves_the_earlier_file_and_nothing_else(tmp_path):
    class Failing(BytesIO):
        def read(self, size):
            if self.tell():
                raise OSError("No space left on device")
            return super().read(3)

    files.write("a/one", b"whole")
    with pytest.raises(OSError, match="No space"):
        files.write("a/one", Failing(b"half a file"))
    assert [it.read_bytes() for it in tmp_path.rglob("*") if it.is_file()] == [b"whole"]


def test_only_their_owner_can_read_the_files(tmp_path):
    files.write("a/b/one", b"1")
    assert {it.stat().st_mode & 0o077 for it in tmp_path.rglob("*")} == {0}
