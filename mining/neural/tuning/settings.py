"""What to fine-tune on, and how. Light enough for the web process to import."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import ceil, isfinite

from mining.errors import InputError

PAPER_CHECKPOINT = "FacebookAI/roberta-large"


class Task(StrEnum):
    CLASSIFICATION = "classification"
    REGRESSION = "regression"
    MASKED_LM = "masked_lm"


@dataclass(frozen=True)
class Examples:
    task: Task
    texts: Sequence[str]
    targets: Sequence[float] | Sequence[Sequence[float]] = ()
    """For each text: its value, its class's number, or a probability for each class."""
    classes: Sequence[str] = ()
    seconds: Sequence[str] = ()
    """For sentence pairs: the second text of each."""

    def __len__(self) -> int:
        return len(self.texts)


@dataclass(frozen=True)
class Settings:
    """The defaults are the paper's for key point quality."""

    epochs: int = 4
    learning_rate: float = 1e-5
    batch_size: int = 32
    max_tokens: int = 96
    max_steps: int | None = None
    seed: int = 0
    bfloat16: bool = False
    """Mixed precision on a CPU too. Faster where the CPU has bfloat16, and much slower if not."""

    def __post_init__(self) -> None:
        for name in ("epochs", "learning_rate", "batch_size", "max_tokens", "max_steps"):
            value = getattr(self, name)
            if value is not None and not (isfinite(value) and value > 0):
                raise InputError(f"{name.replace('_', ' ').capitalize()} must be more than 0.")
        if self.seed < 0:
            raise InputError("The seed must not be negative.")

    def steps(self, examples: int) -> int:
        whole = self.epochs * ceil(examples / self.batch_size)
        return min(whole, self.max_steps or whole)
