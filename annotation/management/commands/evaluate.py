from argparse import ArgumentParser
from typing import Any

from annotation.models import Campaign, Configuration
from annotation.services.evaluation import running, starting
from mining.management import base
from mining.management.paper import named_domain
from mining.models import Job
from mining.services import jobs


class Command(base.Command):
    help = "Run the paper's configurations on a domain, and sample them into blind draft campaigns."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--domain", required=True, metavar="NAME")
        parser.add_argument(
            "--configurations",
            nargs="+",
            choices=Configuration.Name.values,
            help="by default, all that the domain can run",
        )
        parser.add_argument("--size", type=int, metavar="N", help="draws for each configuration")
        parser.add_argument("--preset", choices=starting.PRESETS, help="how to mine")
        parser.add_argument(
            "--judges", choices=Campaign.Preset.values, help="the campaigns' preset"
        )
        parser.add_argument("--min-score", type=float, metavar="X", help="the paper's t_min")

    def handle(self, *args: Any, **options: Any) -> None:
        domain = named_domain(options["domain"])
        given = {name: options[name] for name in vars(starting.Request())}
        asked = starting.Request(**{name: it for name, it in given.items() if it is not None})
        params = starting.params(domain, asked)
        made = jobs.run_here(Job.Kind.EVALUATE, domain, params, running.run_job, self.progress)
        evaluation = starting.get(domain, made["evaluation"])
        for it in evaluation.configurations.all():
            self.stdout.write(f"{it}: {len(it.key_points):,} key points, {len(it.pairs):,} draws")
        for note in evaluation.notes:
            self.stdout.write(note)
        self.stdout.write(
            f"{evaluation} is ready to be judged. Launch its draft campaigns: "
            f"/campaigns/{made['campaign']}/ for the matches, and "
            f"/campaigns/{made['quality_campaign']}/ for the key points."
        )
