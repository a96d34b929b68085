"""What `pip install` gives."""

import ast
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.processes import environment

ROOT = Path(__file__).parents[1]
PACKAGES = ("annotation", "kpa_server", "mining")
STATIC = (
    "css/app.css",
    "admin/css/base.css",
    "drf_spectacular_sidecar/swagger-ui-dist/swagger-ui.css",
)
OUTSIDE = f"""
import sys, django, kpa_server
django.setup()
from django.template.loader import get_template
from django.test import Client
from mining.neural import profiles
assert kpa_server.__file__.startswith(sys.argv[1])
assert get_template("base.html").origin.name.startswith(sys.argv[1])
assert profiles.read("thorough")
print(*(Client(HTTP_HOST="localhost").get("/static/" + it).status_code for it in {STATIC}))
"""


def test_the_wheel_has_what_the_product_reads_and_works_outside_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(wheel) as zipped:
        zipped.extractall(site := tmp_path / "site")
    assert "kpa = kpa_server.cli:main" in next(site.glob("*/entry_points.txt")).read_text()
    homes = dict.fromkeys(PACKAGES, site) | dict.fromkeys(
        ("static", "templates"), site / "kpa_server"
    )
    lacking = {
        file.relative_to(ROOT).as_posix()
        for folder, home in homes.items()
        for file in (ROOT / folder).rglob("*.*")
        if file.suffix != ".pyc" and not (home / file.relative_to(ROOT)).exists()
    }
    corpus = {f"mining/neural/corpus/{it.name}" for it in ROOT.glob("mining/neural/corpus/*")}
    assert lacking == corpus - {"mining/neural/corpus/quality_seed.csv"}

    env = environment(tmp_path / "data") | {"DJANGO_SETTINGS_MODULE": "kpa_server.settings"}
    command = [sys.executable, "-c", OUTSIDE, site]
    assert subprocess.check_output(command, cwd=site, env=env, text=True) == "200 200 200\n"


def test_every_library_that_is_imported_is_a_declared_dependency():
    imported = set()
    for file in (it for package in PACKAGES for it in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {it.name.partition(".")[0] for it in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = {canonicalize_name(Requirement(it).name) for it in project["dependencies"]}
    providers = packages_distributions()
    assert not {
        module
        for module in imported - sys.stdlib_module_names - set(PACKAGES)
        if declared.isdisjoint(map(canonicalize_name, providers[module]))
    }
