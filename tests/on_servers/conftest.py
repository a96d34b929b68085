"""S3 is moto's server, or one that already runs at KPA_TEST_S3_URL and takes the keys below."""

import os
from uuid import uuid4

import boto3
import pytest
from moto.server import ThreadedMotoServer

# These need what `.ci/with-servers` starts, and under CI a skipped test would fail.
collect_ignore_glob = [] if "KPA_TEST_DATABASE_URL" in os.environ else ["*"]


@pytest.fixture(scope="module")
def endpoint():
    if url := os.environ.get("KPA_TEST_S3_URL"):
        yield url
        return
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield "http://{}:{}".format(*server.get_host_and_port())
    server.stop()


@pytest.fixture
def bucket(endpoint, monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in {
        "ENDPOINT_URL": endpoint,
        "ACCESS_KEY_ID": "testing",
        "SECRET_ACCESS_KEY": "testing",
        "DEFAULT_REGION": "us-east-1",
        "EC2_METADATA_DISABLED": "true",
        "CONFIG_FILE": os.devnull,
        "SHARED_CREDENTIALS_FILE": os.devnull,
    }.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    return boto3.Session().resource("s3").create_bucket(Bucket=uuid4().hex)
