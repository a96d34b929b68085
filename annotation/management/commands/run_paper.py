from argparse import ArgumentParser
from typing import Any

from annotation.models import Campaign, Item
from annotation.services.paper import shortfalls, system
from mining.management import base
from mining.management.paper import add_training_arguments, figures, named_domain
from mining.models import ModelVersion
from mining.neural.device import device
from mining.services.paper.options import PARTS, Options


class Command(base.Command):
    help = (
        "Run the paper's system on a domain, up to its campaigns: adapt a language model, train "
        "sentiment, the matcher and argument quality on it, mine with the paper preset, and draft "
        "the campaigns. The new models become the domain's. Run it again to resume."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_training_arguments(parser, without=("threshold", "paper_split", "activate"))
        parser.add_argument(
            "--check", action="store_true", help="only compare the data with the paper's"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        domain, asked = named_domain(options["domain"]), Options.of(options | {"part": PARTS[0]})
        self._compare(shortfalls.amounts(domain, asked, self.progress))
        if options["check"]:
            return
        for made, earlier in system.run(domain, asked, self.progress):
            if isinstance(made, ModelVersion):
                heading, details = str(made), figures(made)
            elif isinstance(made, Campaign):
                items = made.items.filter(role__in=Item.LABELLED).count()
                heading = f"Campaign {made.pk}, “{made}”, {items:,} items"
                details = [f"  {note}" for sample in made.samples.all() for note in sample.notes]
            else:
                heading = f"Key points, version {made.version}: {made.entries.count()} mined"
                details = [f"  {note}" for note in made.notes]
            self._say(heading + (" (from an earlier run)" if earlier else ""), *details)
        self._say("Next, launch the campaigns from their pages. Their labels train RKPA-FT.")

    def _compare(self, amounts: list[shortfalls.Amount]) -> None:
        self._say(f"{'':44}{'Here':>10}{'The paper':>12}")
        for it in amounts:
            verdict = f"  short: {it.here / it.paper:.1%}" if it.short else ""
            self._say(f"{it.what:44}{it.here:10,}{it.paper:12,}{verdict}")
        if device() == "cpu":
            self._say(
                "There is no GPU here. The paper's adaptation took two days on one, and each "
                "mining run four hours on ten. Choose a small --checkpoint and a --shortlist."
            )

    def _say(self, *lines: str) -> None:
        self.stdout.write("\n".join(lines))
        # The next line may be hours away.
        self.stdout.flush()
