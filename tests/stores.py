"""What a folder and a bucket must both do."""

from io import BytesIO

import pytest

from mining.services import files


def behaves_as_a_store():
    assert files.names() == []
    assert files.write("a/1/one", b"old") == files.write("a/1/one", BytesIO(b"one")) == "a/1/one"
    files.write("a/10/empty", b"")
    files.copy("a/1/one", "a/1/deep/two")
    assert files.names("a/1") == ["a/1/deep/two", "a/1/one"]
    assert sorted(it.size for it in files.listing()) == [0, 3, 3]
    assert files.local("a/1/one").read_bytes() == b"one"
    assert (files.local_folder("a/1") / "deep/two").read_bytes() == b"one"
    files.delete_under("a/1")
    files.delete("a/1/one")
    assert files.names() == ["a/10/empty"]
    for read in (files.local, files.local_folder, lambda name: files.copy(name, "b/copy")):
        with pytest.raises(FileNotFoundError):
            read("a/1/one")
