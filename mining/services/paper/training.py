"""What the four trainings share."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from mining.models import Bundle, Domain
from mining.neural.bundle import Models
from mining.neural.tuning.predictor import Predictor
from mining.neural.tuning.settings import Examples
from mining.neural.tuning.trainer import fine_tune
from mining.progress import Progress, job_log
from mining.services import bundles
from mining.services.paper.options import Options


@dataclass
class Training:
    domain: Domain
    options: Options
    source: str
    """The checkpoint to start from."""
    start: Bundle
    work: Path
    progress: Progress

    # What the training leaves for its version.
    result: Path = field(init=False)
    examples: int = 0
    head: dict[str, Any] = field(default_factory=dict)
    metrics: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @cached_property
    def current(self) -> Models:
        return bundles.load(self.start)

    def fit(self, examples: Examples) -> None:
        self.examples, settings = len(examples), self.options.tuning()
        self.result = fine_tune(self.source, examples, settings, self.work, self.progress)

    @cached_property
    def predictor(self) -> Predictor:
        return Predictor(self.result, self.options.bfloat16)

    def measured(self, name: str, value: float) -> None:
        self.metrics[name] = round(float(value), 4)
        job_log.info("%s: %g", name, self.metrics[name])

    def note(self, text: str) -> None:
        self.notes.append(text)
        job_log.warning(text)
