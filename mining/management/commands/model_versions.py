from argparse import ArgumentParser
from typing import Any

from mining.errors import InputError
from mining.management import base
from mining.management.paper import named_domain
from mining.models import ModelVersion
from mining.services import versions

Part = ModelVersion.Part


class Command(base.Command):
    help = "List a domain's trained models, or choose which to use. Run `remine` after a change."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--domain", required=True, metavar="NAME")
        parser.add_argument("--part", choices=Part.values, default=Part.KEY_POINT_QUALITY.value)
        add = parser.add_mutually_exclusive_group().add_argument
        add("--activate", type=int, metavar="NUMBER", help="use this version of the part")
        add("--rollback", action="store_true", help="go back to what the part's version replaced")
        add("--shipped", action="store_true", help="go back to the part's shipped model")

    def handle(self, *args: Any, **options: Any) -> None:
        domain, part, number = named_domain(options["domain"]), options["part"], options["activate"]
        if number is not None:
            if not (chosen := versions.of_domain(domain).filter(part=part, number=number).first()):
                raise InputError(f"“{domain}” has no version {number} of {part}.")
            versions.activate(chosen)
        elif options["rollback"] or options["shipped"]:
            if not (chosen := versions.active(domain, part)):
                raise InputError(f"“{domain}” already uses the shipped model for {part}.")
            versions.roll_back(chosen, to_shipped=options["shipped"])
        for it in versions.of_domain(domain):
            facts = (it.trainer, it.evaluation.get("verdict"), "in use" if it.active else "")
            self.stdout.write(f"{it.part} {it.number}: {', '.join(filter(None, facts))}")
