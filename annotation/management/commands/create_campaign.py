from argparse import ArgumentParser
from typing import Any

from annotation.crowd.tasks import QUALITY, TASKS
from annotation.models import Campaign
from annotation.services import campaigns, pay, sampling, sources
from mining.errors import InputError
from mining.management import base
from mining.management.paper import named_domain
from mining.models import Job
from mining.services import jobs


class Command(base.Command):
    help = "Create a draft campaign, and draw its first items from the domains' reviews."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--domain", required=True, action="append", metavar="NAME")
        parser.add_argument("--task", choices=TASKS, default=QUALITY.name)
        parser.add_argument("--judges", choices=Campaign.Preset.values, default="crowd")
        parser.add_argument("--size", type=int, metavar="N", help="items to draw at random")
        parser.add_argument(
            "--budget",
            type=int,
            default=0,
            metavar="N",
            help="judgments to spend on what the model is least sure of",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["size"] is not None and not 1 <= options["size"] <= sources.MAX_SIZE:
            raise InputError(f"--size must be from 1 to {sources.MAX_SIZE:,}.")
        source = sources.Source(
            domains=[named_domain(name) for name in options["domain"]], size=options["size"]
        )
        settings = {name: options[name] for name in ("name", "budget")}
        campaign = campaigns.create(
            None, options["task"], options["judges"], source=source, **settings
        )
        # There may be no worker. If there is one, whichever comes second finds nothing to do.
        for queued in sources.drawing(campaign):
            jobs.run_here(
                Job.Kind.SAMPLE, queued.domain, queued.params, sampling.run_job, self.progress
            )
            jobs.cancel(queued)
        for sample in campaign.samples.all():
            for note in sample.notes:
                self.stdout.write(note)
        estimate = pay.estimate(campaign)
        self.stdout.write(
            f"The draft has {estimate.items:,} items and will ask for up to "
            f"{estimate.judgments:,} judgments. Launch it at /campaigns/{campaign.pk}/."
        )
