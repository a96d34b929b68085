from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.crowd.rules import MIN_KAPPA
from annotation.formats.answers import read_answers
from annotation.services import agreement
from mining.errors import InputError
from mining.management import base


class Command(base.Command):
    help = "Write annotators.csv with Annotator-kappa, and labels.csv, for a file of judgments."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="has item, annotator, answer")
        parser.add_argument("--out", type=Path, metavar="DIR", required=True)
        parser.add_argument(
            "--min-kappa",
            type=float,
            default=MIN_KAPPA["match"]["match"],
            metavar="X",
            help="majority leaves out annotators below this (default: %(default)s)",
        )
        parser.add_argument("--method", choices=agreement.METHODS, default="majority")
        parser.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1251")

    def handle(self, *args: Any, **options: Any) -> None:
        if not -1 <= options["min_kappa"] <= 1:
            raise InputError("--min-kappa must be between -1 and 1.")
        answers = read_answers(options["file"], options["encoding"])
        report = agreement.measure(answers, options["method"], options["min_kappa"])
        agreement.write(report, options["out"])
        self.stdout.write("\n".join(agreement.notes(answers, report)))
