"""What can be asked of a training. The admin, the API and the commands all offer these fields."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings

from mining.errors import InputError
from mining.formats import training_data
from mining.models.versions import Part
from mining.neural.tuning.settings import PAPER_CHECKPOINT, Settings

# In the order that the paper's system needs them. It gives no epochs for the last two.
EPOCHS: dict[str, int] = {
    Part.LANGUAGE_MODEL: 2,
    Part.SENTIMENT: 3,
    Part.MATCH: 3,
    Part.ARGUMENT_QUALITY: 3,
}
PARTS = tuple(map(str, EPOCHS))
SHORTLIST = 8
MAX_NUMBER = 2**31 - 1


class Offered(NamedTuple):
    name: str
    kind: type
    help: str


def _offered(kind: type, text: str, default: object = None) -> Any:
    return field(default=default, metadata={"kind": kind, "help": text})


@dataclass(frozen=True)
class Options:
    part: str
    checkpoint: str | None = _offered(
        str,
        "A model's name on the hub, or a folder on the machine that trains. By default the "
        f"domain's adapted language model, else {PAPER_CHECKPOINT}.",
    )
    epochs: int | None = _offered(int, "By default 2 for the language model, and 3 for the rest.")
    learning_rate: float | None = _offered(float, "By default 0.00001.")
    batch_size: int | None = _offered(int, "Examples in each step. By default 32.")
    max_examples: int | None = _offered(int, "Train on no more examples than this.")
    max_steps: int | None = _offered(int, "Stop after this many steps.")
    seed: int | None = _offered(int, "By default 0.")
    shortlist: int | None = _offered(
        int,
        f"How many key points the matcher reads with each sentence; 0 for all. By default "
        f"{SHORTLIST}, or all with the paper's split.",
    )
    threshold: float | None = _offered(
        float, "From 0 to 1. By default it is calibrated on held-out data."
    )
    paper_split: bool = _offered(
        bool, "Learn only from the reviews that the paper preset mines from.", False
    )
    bfloat16: bool = _offered(
        bool, "Mixed precision on a CPU too. Only for a CPU that has bfloat16.", False
    )
    activate: bool = _offered(
        bool, "Use the new version from the next analysis on, whatever its figures.", False
    )
    # Paths to data come from commands alone.
    data: str | None = None
    sentences: str | None = None

    def __post_init__(self) -> None:
        if self.part not in PARTS:
            raise InputError(f"Choose what to train from: {', '.join(PARTS)}.")
        for name, kind, _ in offered():
            if kind is int and not 0 <= (getattr(self, name) or 0) <= MAX_NUMBER:
                label = name.replace("_", " ").capitalize()
                raise InputError(f"{label} must be from 0 to {MAX_NUMBER:,}.")
        if self.max_examples == 0:
            raise InputError("Max examples must be more than 0.")
        if self.threshold is not None and not 0 < self.threshold < 1:
            raise InputError("The threshold must be between 0 and 1.")
        self.tuning()

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Options":
        """From a form, a request or a command line. What is blank keeps its default."""
        values = {it.name: given.get(it.name) for it in fields(cls)}
        return cls(**{name: value for name, value in values.items() if value not in (None, "")})

    def params(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def tuning(self) -> Settings:
        own = {it.name: getattr(self, it.name, None) for it in fields(Settings)}
        given: dict[str, Any] = {"epochs": EPOCHS[self.part]}
        given |= {name: value for name, value in own.items() if value is not None}
        return Settings(**given)

    @property
    def key_points_read(self) -> int:
        """The shortlist in effect, where 0 means all."""
        usual = 0 if self.paper_split else SHORTLIST
        return usual if self.shortlist is None else self.shortlist

    @property
    def folder(self) -> Path:
        """Where the public training data is."""
        return Path(self.data) if self.data else Path(settings.DATA_DIR) / "training"

    @property
    def sentences_file(self) -> Path | None:
        """The labelled sentences that t_s is chosen on, if there are any."""
        usual = training_data.find(self.folder, training_data.SENTENCES_FILE)
        return Path(self.sentences) if self.sentences else usual


def offered() -> list[Offered]:
    return [Offered(it.name, **it.metadata) for it in fields(Options) if it.metadata]
