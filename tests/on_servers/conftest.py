import os

# These need what `.ci/with-servers` starts, and under CI a skipped test would fail.
collect_ignore_glob = [] if "KPA_TEST_DATABASE_URL" in os.environ else ["*"]
