from argparse import ArgumentParser
from typing import Any

from annotation.services.retraining.precision import Tradeoff
from mining.errors import InputError
from mining.management import base
from mining.management.paper import named_domain


class Command(base.Command):
    help = "Print the match threshold that gives a precision, and the coverage that it costs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("precision", type=float, help="such as 0.9")
        parser.add_argument("--domain", required=True, metavar="NAME")

    def handle(self, *args: Any, **options: Any) -> None:
        answer = Tradeoff(named_domain(options["domain"])).ask(options["precision"])
        if answer.then is None:
            raise InputError(
                "No threshold gives that precision. Ask for less, or label more pairs."
            )
        for name, it in zip(("Now", "Then"), answer.both, strict=True):
            cut = it.cut
            self.stdout.write(
                f"{name}: threshold {cut.threshold:.4f}, precision {cut.precision:.1%} "
                f"({cut.low:.1%} to {cut.high:.1%}, {cut.labels:,} pairs), "
                f"review coverage {it.coverage:.1%}"
            )
