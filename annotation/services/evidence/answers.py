"""What the editor is told. Plain values: `dataclasses.asdict` makes any of them JSON."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Example:
    sentence_id: int
    text: str
    business: str
    score: float
    override_id: int | None
    """Of the analyst's mark that decides where this sentence is, if one does."""
    outdated: bool
    """That mark was made for another wording, so it deserves a second look."""


@dataclass(frozen=True)
class Support:
    """How much one key point is made. Shares run from 0 to 1."""

    sentences: int
    reviews: int
    share: float
    businesses: int
    top_business: str
    top_business_share: float
    """The part of its reviews that come from the business which has most of them."""
    best: list[Example]
    weakest: list[Example]
    """The weakest first."""
    rejected: list[Example]
    """Sentences that the model gives it and an analyst has marked wrong."""


@dataclass(frozen=True)
class Evidence:
    reviews: int
    businesses: int
    coverage: float
    """The share of reviews with a match, averaged over businesses, as in the summaries."""
    key_points: dict[int, Support]
    stale: bool
    """Reviews have changed since the analysis, so publishing will count others than these."""


@dataclass(frozen=True)
class Move:
    """Sentences that an edit takes from one key point to another. None is "no key point"."""

    source: int | None
    target: int | None
    sentences: int
    examples: list[Example]


@dataclass(frozen=True)
class Change:
    """What an edit does to one key point: sentences gained and lost, and its reviews."""

    gained: int
    lost: int
    reviews_before: int
    reviews_after: int


@dataclass(frozen=True)
class Effect:
    coverage_before: float
    coverage_after: float
    changes: dict[int, Change]
    """By id, only for key points that gain or lose a sentence."""
    moves: list[Move]
    """The largest first. Those whose `source` is a dropped key point say where its sentences go."""
    after: Evidence


@dataclass(frozen=True)
class Duplicate:
    keep: int
    """The one that more reviews make."""
    merge: int
    similarity: float


@dataclass(frozen=True)
class Fault:
    id: int
    source: Literal["classifier", "annotators"]
    reason: str
    """The `Verdict.Reason` to drop it with."""
    explanation: str


@dataclass(frozen=True)
class Addition:
    text: str
    polarity: str
    coverage_gain: float
    """If it alone is added."""
    reviews: int
    examples: list[Example]


@dataclass(frozen=True)
class Theme:
    general: int
    name: str
    ids: list[int]
    """The key points to put in it, the general one first unless it is there already."""


@dataclass(frozen=True)
class Proposals:
    duplicates: list[Duplicate]
    faults: list[Fault]
    wordings: dict[int, list[str]]
    """By id, other ways to say it from its own sentences, the best first."""
    better: list[int]
    """The ids whose first other wording is clearly better than their own."""
    additions: list[Addition]
    """By falling gain. None repeats another, or a key point that is present or dropped."""
    themes: list[Theme]


@dataclass(frozen=True)
class Mentions:
    """A statement that is in no set, and every sentence that makes it, the best first."""

    text: str
    polarity: str
    sentences: list[int]
    reviews: list[int]
    scores: list[float]


@dataclass(frozen=True)
class Difference:
    """A newly mined key point. Only a `new` one asks for a decision."""

    id: int
    text: str
    polarity: str
    status: Literal["present", "dropped", "new"]
    like_id: int | None
    like_text: str
    """The curated or dropped wording that it repeats."""
