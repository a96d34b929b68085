"""The options and the output that `train` and `run_paper` share."""

from argparse import ArgumentParser
from collections.abc import Collection
from pathlib import Path

from mining.errors import InputError
from mining.models import Domain, ModelVersion
from mining.services import domains
from mining.services.paper.options import offered


def add_training_arguments(parser: ArgumentParser, without: Collection[str] = ()) -> None:
    parser.add_argument("--domain", required=True, metavar="NAME")
    parser.add_argument(
        "--data",
        type=_absolute,
        metavar="DIR",
        help="holds argkp/ and argq/; by default the folder training in the data folder",
    )
    parser.add_argument(
        "--sentences",
        type=_absolute,
        metavar="FILE",
        help="a CSV of sentence,label to choose t_s on; by default sentences.csv in --data",
    )
    for name, kind, text in offered():
        if name in without:
            continue
        flag = f"--{name.replace('_', '-')}"
        if kind is bool:
            parser.add_argument(flag, action="store_true", help=text)
        else:
            parser.add_argument(flag, type=kind, help=text)


def named_domain(name: str) -> Domain:
    if domain := domains.find(name):
        return domain
    raise InputError(f"There is no domain called “{name}”. Import its reviews first.")


def figures(version: ModelVersion) -> list[str]:
    measured = [f"  {name}: {value:g}" for name, value in sorted(version.metrics.items())]
    return measured + [f"  {note}" for note in version.evaluation.get("notes", ())]


def _absolute(path: str) -> str:
    return str(Path(path).resolve())
