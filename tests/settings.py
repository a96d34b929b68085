"""The real settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

from tests import servers

os.environ["KPA_DATA_DIR"] = tempfile.mkdtemp(prefix="kpa-test-")
atexit.register(shutil.rmtree, os.environ["KPA_DATA_DIR"], ignore_errors=True)
for name in servers.SETTINGS:
    os.environ.pop(name, None)
os.environ |= servers.of(os.environ["KPA_DATA_DIR"])

from kpa_server.settings import *  # noqa: E402, F403
from kpa_server.settings import DATA_DIR, DATABASES, SQLITE  # noqa: E402

if DATABASES["default"]["ENGINE"] == SQLITE:
    # A file, not memory, because heartbeat threads and workers open it too.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
