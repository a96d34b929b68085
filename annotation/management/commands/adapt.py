from argparse import ArgumentParser
from typing import Any

from annotation.services.retraining import adapting
from mining.management import base
from mining.management.paper import figures, named_domain
from mining.models import Job
from mining.services import jobs, versions
from mining.services.adapting import job
from mining.services.adapting.deciding import LABELS
from mining.services.adapting.options import PAIRS, Options

_CHANGE = "average precision changed by {value:+.3f} ({low:+.3f} to {high:+.3f})"


class Command(base.Command):
    help = "Adapt the matcher to a domain's own reviews, with no labels. Use it if it is better."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--domain", required=True, metavar="NAME")
        add("--pairs", type=int, default=PAIRS, help="the most that the teacher reads")
        add("--seed", type=int, default=0)
        add("--no-rematch", dest="rematch", action="store_false", help="leave the summaries")

    def handle(self, *args: Any, **options: Any) -> None:
        domain = named_domain(options["domain"])
        asked = Options(options["pairs"], options["seed"], options["rematch"])
        params = adapting.params(domain, asked)
        result = jobs.run_here(Job.Kind.ADAPT, domain, params, job.run_job, self.progress)
        version = versions.get(domain, result["version"])
        found, teacher = version.evaluation, version.evaluation["teacher"]
        lines = [
            f"{domain}: {version} is {'' if version.active else 'not '}in use",
            f"  Against the teacher, on {teacher['pairs']:,} pairs of held-out "
            f"{'businesses' if teacher['by_business'] else 'reviews'}, {_CHANGE.format(**teacher)}",
        ]
        if found["decided_by"] == LABELS:
            change = _CHANGE.format(**found["difference"])
            lines.append(f"  Against your labels, {change}. They decided: {found['verdict']}")
        else:
            lines.append(f"  There are too few labels, so the teacher decided: {found['verdict']}")
        self.stdout.write("\n".join(lines + figures(version)))
