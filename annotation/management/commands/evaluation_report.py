from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.services.evaluation import exports, results, starting
from mining.errors import InputError
from mining.kpa.evaluation import Share
from mining.management import base
from mining.management.paper import named_domain


class Command(base.Command):
    help = "Print an evaluation's main figures, and write its tables and charts to a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--domain", required=True, metavar="NAME")
        parser.add_argument("--evaluation", type=int, metavar="ID", help="by default the latest")
        parser.add_argument("--rule", choices=list(map(str, results.RULE_NAMES)), help="for labels")
        parser.add_argument("--out", type=Path, metavar="DIR", help="created if it is new")

    def handle(self, *args: Any, **options: Any) -> None:
        domain, wanted = named_domain(options["domain"]), options["evaluation"]
        stored = starting.of_domain(domain)
        evaluation = (stored if wanted is None else stored.filter(pk=wanted)).first()
        if evaluation is None:
            raise InputError(f"“{domain}” has no such evaluation. `evaluate` makes one.")
        found = results.of(evaluation, options["rule"])
        self.stdout.write(f"{evaluation}, with labels by {found.rule_name}")
        for it in found.outcomes:
            self.stdout.write(
                f"{it.name}: precision {_share(it.in_use.precision)} at review coverage "
                f"{it.in_use.reach.review_coverage:.0%}; {it.labelled} of {it.drawn} draws "
                f"labelled; key points that meet the guidelines {_share(it.guidelines)}"
            )
        if options["out"]:
            exports.write_all(found, options["out"])
            self.stdout.write(f"Wrote {', '.join(exports.FILES)} to {options['out']}.")


def _share(share: Share) -> str:
    return f"{share.value:.0%} ({share.low:.0%}-{share.high:.0%})" if share.total else "unknown"
