import sys
from typing import Any

from kpa_server.upkeep.doctor import examine
from mining.management import base


class Command(base.Command):
    help = "Check the database, storage, broker, workers, GPU and models. Exits with 1 on a fault."

    def handle(self, *args: Any, **options: Any) -> None:
        healthy = True
        for part, state, text in examine():
            self.stdout.write(f"{state:<8}{part:<20}{text}")
            self.stdout.flush()
            healthy &= state == "ok"
        if not healthy:
            sys.exit(1)
