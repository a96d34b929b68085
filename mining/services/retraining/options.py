"""What can be asked of a retraining. Pages, the API and commands all go through `Options`."""

from dataclasses import dataclass

from mining.errors import InputError
from mining.models import ModelVersion
from mining.neural.tuning.settings import Settings

Part, Trainer = ModelVersion.Part, ModelVersion.Trainer

AUTO = "auto"
TRAINERS: dict[str, tuple[str, ...]] = {
    Part.KEY_POINT_QUALITY: (AUTO, Trainer.HEAD, Trainer.FULL),
    Part.MATCH: (AUTO, Trainer.HEAD, Trainer.THRESHOLD),
}
PRECISIONS = (0.5, 0.99)
MAX_EPOCHS = 100
MAX_SEED = 2**31 - 1
MAX_CHECKPOINT_CHARACTERS = 500


@dataclass(frozen=True)
class Options:
    """What is left out takes the trainer's default."""

    part: str = Part.KEY_POINT_QUALITY
    trainer: str = AUTO
    checkpoint: str = ""
    epochs: int | None = None
    learning_rate: float | None = None
    seed: int = 0
    precision: float | None = None
    remine: bool = True

    def __post_init__(self) -> None:
        if self.part not in TRAINERS:
            raise InputError(f"Labels retrain one of these parts: {', '.join(TRAINERS)}.")
        if self.trainer not in (allowed := TRAINERS[self.part]):
            name = Part(self.part).label.lower()
            raise InputError(f"Retrain the {name} model with one of: {', '.join(allowed)}.")
        matching = self.part == Part.MATCH
        if self.checkpoint and (matching or self.trainer == Trainer.HEAD):
            raise InputError("Only the full trainer takes a checkpoint. Choose it, or give none.")
        if len(self.checkpoint) > MAX_CHECKPOINT_CHARACTERS or not self.checkpoint.isprintable():
            raise InputError("Give the checkpoint as its name on the hub, or as a folder.")
        if self.precision is not None:
            if not matching:
                raise InputError("Only the matcher is calibrated to a precision. Leave it out.")
            check_precision(self.precision)
        self._check_steps(matching)

    def _check_steps(self, matching: bool) -> None:
        if self.steps and self.trainer == (Trainer.THRESHOLD if matching else Trainer.HEAD):
            raise InputError("This trainer has no epochs and no learning rate. Leave them out.")
        Settings(seed=self.seed, **self.steps)  # type: ignore[arg-type]
        if (self.epochs or 0) > MAX_EPOCHS or (self.learning_rate or 0) > 1 or self.seed > MAX_SEED:
            raise InputError(
                f"Use at most {MAX_EPOCHS} epochs, a learning rate of at most 1, and a seed of at "
                f"most {MAX_SEED:,}."
            )

    @property
    def steps(self) -> dict[str, float]:
        """The settings of gradient descent that were given."""
        given = {"epochs": self.epochs, "learning_rate": self.learning_rate}
        return {name: value for name, value in given.items() if value is not None}


def check_precision(precision: float) -> None:
    low, high = PRECISIONS
    if not low <= precision <= high:
        raise InputError(f"Ask for a precision from {low:.0%} to {high:.0%} ({low} to {high}).")
