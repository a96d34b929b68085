from argparse import ArgumentParser
from typing import Any

from mining import children
from mining.management import base
from mining.services.shards import helping, volunteering


class Command(base.Command):
    help = "Help another worker's job. Idle workers run this; people do not need to."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("call", type=int)

    def handle(self, *args: Any, **options: Any) -> None:
        children.stop_with_parent()
        if call := volunteering.calls().filter(pk=options["call"]).first():
            helping.help_with(call)
