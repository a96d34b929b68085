from typing import Any

from kpa_server.upkeep.pruning import prune
from mining.management import base


class Command(base.Command):
    help = "Remove expired rows, and caches and files that nothing uses. Workers do so every hour."

    def handle(self, *args: Any, **options: Any) -> None:
        lines = [f"{count:>9,}  {kind}" for kind, count in prune() if count]
        self.stdout.write("\n".join(["Removed:", *lines]) if lines else "Nothing to remove.")
