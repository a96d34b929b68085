from argparse import ArgumentParser
from typing import Any

from mining.management import base
from mining.management.paper import add_training_arguments, figures, named_domain
from mining.models import Job
from mining.services import jobs, versions
from mining.services.paper import running, starting
from mining.services.paper.options import PARTS, Options


class Command(base.Command):
    help = (
        "Fine-tune one of the paper's models for a domain, and print its held-out figures. "
        "If it is stopped, the same command goes on from the last saved step."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("part", choices=PARTS)
        add_training_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        domain, asked = named_domain(options["domain"]), Options.of(options)
        starting.check(domain, asked)
        done = jobs.run_here(Job.Kind.TRAIN, domain, asked.params(), running.run_job, self.progress)
        version = versions.get(domain, done["version"])
        use = "in use" if version.active else "not in use until you activate it"
        self.stdout.write("\n".join([f"{version}: {use}", *figures(version)]))
