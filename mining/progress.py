"""How long work reports on itself, whether to a job's row or to a terminal."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, stage: str, done: float = 0, total: float = 0) -> None:
        """Report on the current stage; a total of 0 means unknown.

        Cheap enough to call for every batch. It raises when the work has been cancelled, so call
        it only where stopping leaves nothing half-written.
        """


def silent(stage: str, done: float = 0, total: float = 0) -> None:
    """Progress that nobody watches."""
