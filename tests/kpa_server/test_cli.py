import re
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command, get_commands

from kpa_server import __version__
from tests.processes import kpa

PACKAGES = ("annotation", "kpa_server", "mining")
SHOW = "from django.conf import settings; print(User.objects.count(), settings.SECRET_KEY)"


def test_commands_that_race_to_prepare_a_folder_agree_and_keep_it_private(tmp_path):
    folder = tmp_path / "new folder" / "data"
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: kpa(folder, "shell", "-v0", "-c", SHOW), range(3)))
    secret = (folder / "secret_key").read_text()
    assert len(secret) >= 50
    assert {(run.returncode, run.stdout, run.stderr) for run in runs} == {(0, f"0 {secret}\n", "")}
    for path in [folder, *folder.iterdir()]:
        assert not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO), path


def test_an_outdated_database_is_migrated(tmp_path):
    assert kpa(tmp_path, "migrate", "contenttypes").returncode == 0
    assert kpa(tmp_path, "shell", "-v0", "-c", SHOW).stdout.startswith("0 ")


def test_an_unusable_folder_gets_one_clear_message(tmp_path):
    (tmp_path / "file").touch()
    run = kpa(tmp_path / "file", "serve")
    assert run.returncode == 1
    assert "Set KPA_DATA_DIR" in run.stderr
    assert "Traceback" not in run.stderr


def test_results_are_utf8_whatever_the_terminals_encoding(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert kpa(tmp_path, "shell", "-v0", "-c", "print(chr(233))").stdout == "é\n"


@pytest.mark.django_db
def test_the_migrations_match_the_models(capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out


def test_help_lists_the_products_commands_and_touches_no_folder(tmp_path):
    own = {name for name, app in get_commands().items() if app.startswith(PACKAGES)}
    for_people = {name for name in own if not name.startswith("run_")} | {"run_paper"}
    listed = re.findall(r"^  (\w+)  +\w", kpa(tmp_path / "data").stdout, re.MULTILINE)
    assert set(listed) == for_people | {"changepassword"}
    assert kpa(tmp_path / "data", "--version").stdout == f"kpa {__version__}\n"
    assert not (tmp_path / "data").exists()
    assert "Did you mean analyze?" in kpa(tmp_path / "data", "analyse").stderr


def test_a_script_in_the_current_folder_never_stands_in_for_a_library(tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("raise SystemExit('The wrong numpy')")
    monkeypatch.chdir(tmp_path)
    run = kpa(tmp_path / "data", "check")
    assert (run.returncode, run.stderr) == (0, "")
