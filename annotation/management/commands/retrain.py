from argparse import ArgumentParser
from dataclasses import fields
from typing import Any

from annotation.services.retraining import plans
from mining.errors import InputError
from mining.management import base
from mining.management.paper import figures, named_domain
from mining.models import Job
from mining.services import jobs, versions
from mining.services.retraining import job
from mining.services.retraining.options import TRAINERS, Options


class Command(base.Command):
    help = "Retrain a model on a domain's labels, use it unless it is worse, and mine again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--domain", required=True, action="append", metavar="NAME", help="may be repeated")
        add("--borrow", action="append", default=[], metavar="NAME", help="use its labels too")
        add("--part", choices=[*map(str, TRAINERS)], help="key_point_quality by default")
        add("--trainer", help="auto, head, full (for quality) or threshold (for the matcher)")
        add("--checkpoint", help="for the full trainer: a name on the hub, or a folder")
        add("--epochs", type=int)
        add("--learning-rate", type=float)
        add("--seed", type=int)
        add("--precision", type=float, help="that the match threshold aims for, such as 0.9")
        add("--no-remine", dest="remine", action="store_false", help="only retrain")
        add("--dry-run", action="store_true", help="only show the labels that it would use")

    def handle(self, *args: Any, **options: Any) -> None:
        given = {it.name: options[it.name] for it in fields(Options)}
        asked = Options(**{name: value for name, value in given.items() if value is not None})
        borrowed = [named_domain(name) for name in options["borrow"]]
        chosen = dict.fromkeys(map(named_domain, options["domain"]))
        planned = [plans.settled(domain, asked, borrowed) for domain in chosen]
        for plan in planned:
            self._show(plan)
        if missing := [f"{plan.domain}: {plan.missing}" for plan in planned if plan.missing]:
            raise InputError("\n".join(missing))
        for plan in () if options["dry_run"] else planned:
            self._run(plan)

    def _show(self, plan: plans.Plan) -> None:
        yes, no = plan.answers
        self.stdout.write(f"{plan.domain}: {len(plan.labels.rows):,} labels")
        for it in plan.sources:
            self.stdout.write(f"  {it['name']}: {it['positive']:,} {yes}, {it['negative']:,} {no}")
        for note in () if plan.missing else plan.notes:
            self.stdout.write(f"  {note}")

    def _run(self, plan: plans.Plan) -> None:
        domain, params = plan.domain, plans.params(plan)
        result = jobs.run_here(Job.Kind.RETRAIN, domain, params, job.run_job, self.progress)
        version = versions.get(domain, result["version"])
        lines = [f"{domain}: {version} is {'' if version.active else 'not '}in use"]
        lines += figures(version)
        if change := version.evaluation.get("difference"):
            lines.append(
                "  Against the model before, average precision changed by {value:+.3f} "
                "({low:+.3f} to {high:+.3f}): {0}".format(version.evaluation["verdict"], **change)
            )
        lines += [f"  + {text}" for text in result.get("gained", ())]
        lines += [f"  - {text}" for text in result.get("lost", ())]
        self.stdout.write("\n".join(lines))
