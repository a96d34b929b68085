from argparse import ArgumentParser
from typing import Any

from mining.management import base
from mining.management.paper import named_domain
from mining.models import Job, ModelVersion
from mining.services import analysis, jobs, key_points
from mining.services.retraining import switching


class Command(base.Command):
    help = "Mine a domain's key points again with the models that it uses, and print them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--domain", required=True, action="append", metavar="NAME", help="may be repeated")
        add("--match-only", action="store_true", help="keep the key points, and match again")

    def handle(self, *args: Any, **options: Any) -> None:
        parts = ModelVersion.Part
        part = parts.MATCH if options["match_only"] else parts.KEY_POINT_QUALITY
        for domain in dict.fromkeys(map(named_domain, options["domain"])):
            params = switching.reanalysis(domain, part)
            done = jobs.run_here(Job.Kind.ANALYSE, domain, params, analysis.run_job, self.progress)
            self.stdout.write(f"{domain}: review coverage {done['coverage']:.1%}")
            if params["mine"] and (mined := switching.last_mined(domain)):
                if key_points.offered(domain):
                    self.stdout.write("The approved key points stay. The editor offers these:")
                for point in key_points.points(mined):
                    self.stdout.write(f"  {point.polarity}: {point.text}")
