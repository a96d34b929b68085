import json
import subprocess

from tests import furnished, servers
from tests.processes import MANAGE, environment


def run(folder, *arguments):
    """On PostgreSQL and Redis in the folder of that name, and else on SQLite."""
    env = environment(folder)
    if folder.name != "postgresql":
        env = {name: value for name, value in env.items() if name not in servers.SETTINGS}
    return subprocess.check_output([*MANAGE, *map(str, arguments)], env=env, text=True)


def test_an_installation_moves_from_sqlite_to_postgresql_and_back(tmp_path):
    first, moved, back = (tmp_path / name for name in ("sqlite", "postgresql", "back"))
    made = run(first, *furnished.script("print(json.dumps([f.furnish(), f.contents()]))"))
    secrets, original = json.loads(made)
    for source, target in ((first, moved), (moved, back)):
        run(source, "backup", tmp_path / "b.zip")
        run(target, "restore", tmp_path / "b.zip")
    for folder, engine in ((moved, "postgresql"), (back, "sqlite")):
        code = f"assert connection.vendor == {engine!r}; print(json.dumps(f.contents()))"
        code = f"from django.db import connection; {code}; f.use(*{secrets})"
        assert json.loads(run(folder, *furnished.script(code))) == original
