"""What can be asked of an adaptation, and what stands in its way."""

from dataclasses import dataclass

from mining.errors import InputError
from mining.models import Domain, ModelVersion
from mining.services import versions
from mining.services.retraining.options import MAX_SEED

PART = ModelVersion.Part.MATCH
PAIRS = 30_000
PAIR_LIMITS = (1000, 200_000)


@dataclass(frozen=True)
class Options:
    pairs: int = PAIRS
    """The most that the teacher reads. Nearly all of the job's time goes there."""
    seed: int = 0
    rematch: bool = True

    def __post_init__(self) -> None:
        low, high = PAIR_LIMITS
        if not low <= self.pairs <= high:
            raise InputError(f"Let the teacher read from {low:,} to {high:,} pairs.")
        if not 0 <= self.seed <= MAX_SEED:
            raise InputError(f"Use a seed from 0 to {MAX_SEED:,}.")


def obstacle(domain: Domain) -> str:
    """What to do before the domain can be adapted to, or nothing."""
    if domain.analysis is None or not domain.analysis.key_point_set.entries.exists():
        return "Adapting needs key points. Analyse this domain first."
    in_use = versions.active(domain, PART)
    if in_use and not versions.encoder_of(in_use):
        return (
            f"{in_use} is a fine-tuned cross-encoder, which adapting would replace with a smaller "
            "model. To adapt, first go back to the shipped matcher."
        )
    return ""
