"""The settings of key point mining. Score thresholds are not here: they belong to their models."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Preset:
    seed: int = 0

    # Which reviews are sampled. Every review is matched and counted, whatever these say.
    reviews_per_polarity: int = 12_000
    few_reviews: int = 2000
    """A polarity with fewer is also mined from three-star reviews."""
    max_review_sentences: int | None = None
    min_business_reviews: int = 1
    business_share: float = 1.0

    # Which of their sentences vote.
    min_sentence_tokens: int = 3
    max_sentence_tokens: int = 36
    min_sentence_characters: int = 10
    sentence_share: float = 1.0
    """The share with the highest argument quality."""

    # Which sentences may become key points.
    max_candidate_tokens: int = 8
    few_candidates: int = 100
    """With fewer, longer sentences may serve."""
    scarce_candidates: int = 1000
    """With fewer, so may the clauses of any sentence."""
    max_candidate_tokens_if_few: int = 12
    candidates_per_root: float | None = None
    """Keep only this many times the square root of the number of sentences."""
    key_point_filter: bool = True
    """Without it the key point quality model is not asked, and argument quality stands in."""
    max_unfiltered_candidates: int | None = 4000
    """Without that filter, keep the most repeated, and then those of highest argument quality."""
    standalone: bool = True
    """Drop those that lean on the sentence before them or stop halfway."""

    # Which candidates do.
    mined: int = 70
    kept: int = 30
    min_businesses: int = 5
    """Scaled down for small samples; see `selection.required_support`."""
    min_reviews: int = 3
    """Scaled down likewise."""
    mutual_support: float | None = 0.4
    """Two are also redundant when each supports the other at this share of the match threshold."""
    quality_weight: float = 6
    """The cuts keep those with most reviews times quality and plainness to this power."""
    doubt_weight: float = 6
    """The power of the other mark-downs; see `selection._worthiest`."""
    reword: bool = True
    """Name each key point by its most typical paraphrase, not by the one with most votes."""

    @property
    def longest_candidate(self) -> int:
        if_few = self.max_candidate_tokens_if_few if self.few_candidates else 0
        return max(self.max_candidate_tokens, if_few)


# The paper's RKPA-Base, and its RKPA-FT.
PAPER = Preset(
    few_reviews=0,
    max_review_sentences=15,
    min_business_reviews=50,
    business_share=0.25,
    sentence_share=0.25,
    max_candidate_tokens=5,
    few_candidates=0,
    scarce_candidates=0,
    candidates_per_root=1.5,
    key_point_filter=False,
    max_unfiltered_candidates=None,
    standalone=False,
    min_businesses=1,
    min_reviews=1,
    mutual_support=None,
    quality_weight=0,
    doubt_weight=0,
    reword=False,
)
PAPER_FT = replace(PAPER, key_point_filter=True)

# The paper's baseline, for one business at a time: see `mine.vanilla`. That is too few sentences
# to need the caps of section 6, or to fill 60 places with candidates of five tokens.
VANILLA = replace(
    PAPER, sentence_share=1.0, candidates_per_root=None, max_candidate_tokens=12, mined=60, kept=60
)

PRESETS = {"default": Preset(), "paper": PAPER, "paper-ft": PAPER_FT}
