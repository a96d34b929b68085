import csv
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from mining.management import base
from mining.neural.device import device
from mining.neural.profiles import DEFAULTS, PROFILES
from mining.services import scoring


class Command(base.Command):
    help = "Print a CSV again with the models' scores added."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "task",
            choices=scoring.TASKS,
            help="; ".join(
                f"{name} reads {','.join(task.reads)} and adds {','.join(task.adds)}"
                for name, task in scoring.TASKS.items()
            ),
        )
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--profile", choices=PROFILES, help="by default fast on a CPU and thorough on a GPU"
        )
        parser.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1251")

    def handle(self, *args: Any, **options: Any) -> None:
        task = scoring.TASKS[options["task"]]
        profile = options["profile"] or DEFAULTS[device()]
        rows = scoring.scored_table(
            task, options["file"], profile, options["encoding"], self.progress
        )
        csv.writer(self.stdout, lineterminator="\n").writerows(rows)
