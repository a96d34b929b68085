import json
import subprocess

from tests import furnished, servers
from tests.processes import MANAGE, environment

DELETE = """
from mining.services import deleting
Domain.objects.get(name="Next").delete()
Job.objects.active().update(status="cancelled")
assert deleting.delete(Domain.objects.get())
"""


def test_an_installation_moves_from_sqlite_to_postgresql_and_s3_and_back(tmp_path, bucket):
    first, moved, back = (tmp_path / name for name in ("first", "moved", "back"))

    def run(folder, *arguments):
        env = environment(folder) | {"KPA_STORAGE_URL": f"s3://{bucket.name}/kpa"}
        for name in () if folder == moved else (*servers.SETTINGS, "KPA_STORAGE_URL"):
            del env[name]
        return subprocess.check_output([*MANAGE, *map(str, arguments)], env=env, text=True)

    made = run(first, *furnished.script("print(json.dumps([f.furnish(), f.contents()]))"))
    secrets, original = json.loads(made)
    for source, target in ((first, moved), (moved, back)):
        run(source, "backup", tmp_path / "b.zip")
        run(target, "restore", tmp_path / "b.zip")
    assert {it.key for it in bucket.objects.all()} == {f"kpa/{it}" for it in original["files"]}
    for folder, engine in ((moved, "postgresql"), (back, "sqlite")):
        code = f"assert connection.vendor == {engine!r}; print(json.dumps(f.contents()))"
        code = f"from django.db import connection; {code}; f.use(*{secrets}){DELETE}"
        assert json.loads(run(folder, *furnished.script(code))) == original
    # Only the shipped bundle outlives the domain.
    assert [it.key.split("/")[1] for it in bucket.objects.all()] == ["bundles"]
