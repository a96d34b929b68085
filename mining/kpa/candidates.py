"""Which sentences vote in mining, and which may become key points (paper sections 6 and 7)."""

import re
from collections import Counter
from dataclasses import dataclass
from math import ceil, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mining.kpa.matching import Encoded, Indices, Scores
from mining.kpa.presets import Preset
from mining.kpa.wording import normalised, tidiness

# A key point is read alone, so it cannot lean on the sentence before it or stop halfway.
_DEPENDENT = re.compile(
    r"""^\W*(?:and|but|also|plus|so|or|yet|however|though|although|again|then|because|which|even
          |otherwise|anyway|besides|overall|first|firstly|second|secondly|finally|lastly
          |oh|apparently|as\ for|just|such)\b
      | \b(?:too|though|tho|also|either|however|again|as\ well|and|but)\W*$
      | [?:;,]\W*$""",
    re.IGNORECASE | re.VERBOSE,
)
_CLAUSE_BREAK = re.compile(
    r"[,;:]\s|[()–—]|\s-+\s|\.{2,}|\b(?:and|but|although|though|because|while|plus)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Pool:
    """Sentences of one polarity from the sampled reviews, with what is known of each."""

    sentences: Encoded
    tokens: Indices
    reviews: Indices
    businesses: Indices
    argument_quality: Scores
    key_point_quality: Scores

    def take(self, rows: Indices) -> "Pool":
        return Pool(self.sentences.take(rows), *(column[rows] for column in self._columns()))

    @staticmethod
    def joined(parts: list["Pool"]) -> "Pool":
        texts = [text for part in parts for text in part.sentences.texts]
        vectors = np.concatenate([part.sentences.vectors for part in parts])
        columns = zip(*(part._columns() for part in parts), strict=True)
        return Pool(Encoded(texts, vectors), *map(np.concatenate, columns))

    def _columns(self) -> list[NDArray[Any]]:
        return [values for name, values in vars(self).items() if name != "sentences"]


@dataclass(frozen=True)
class Candidates:
    sentences: Encoded
    quality: Scores
    repeats: NDArray[np.int64]
    """How many sentences of the pool use these very words."""


def voters(pool: Pool, preset: Preset) -> Pool:
    """The sentences that are neither too short nor too long, by falling argument quality."""
    texts = pool.sentences.texts
    rows = np.flatnonzero(
        (pool.tokens >= preset.min_sentence_tokens)
        & (pool.tokens <= preset.max_sentence_tokens)
        & (np.array([len(text) for text in texts]) >= preset.min_sentence_characters)
    ).tolist()
    # Ties fall to the text, so that the order of the input decides nothing.
    quality = pool.argument_quality.round(4).tolist()
    rows.sort(key=lambda row: (-quality[row], texts[row]))
    return pool.take(np.array(rows[: ceil(len(rows) * preset.sentence_share)], np.int64))


def choose(
    pool: Pool, preset: Preset, min_argument_quality: float, min_key_point_quality: float
) -> Candidates:
    """The distinct short sentences of `voters(...)` that pass both quality filters."""
    texts = pool.sentences.texts
    good = (pool.argument_quality >= min_argument_quality) & (
        pool.key_point_quality >= min_key_point_quality
    )

    def spellings(max_tokens: int) -> list[list[int]]:
        found: dict[str, list[int]] = {}
        for row in np.flatnonzero(good & (pool.tokens <= max_tokens)).tolist():
            if not preset.standalone or stands_alone(texts[row]):
                found.setdefault(normalised(texts[row]), []).append(row)
        return list(found.values())

    groups = spellings(preset.max_candidate_tokens)
    if len(groups) < preset.few_candidates:
        groups = spellings(preset.max_candidate_tokens_if_few)
    if preset.candidates_per_root is not None:
        groups = groups[: ceil(preset.candidates_per_root * sqrt(len(texts)))]
    if not preset.key_point_filter and preset.max_unfiltered_candidates:
        # Every sentence meets every candidate, and every candidate every other.
        groups = sorted(groups, key=len, reverse=True)[: preset.max_unfiltered_candidates]
    rows = [_usual_spelling(group, texts) for group in groups]
    repeats = np.array([len(group) for group in groups], np.int64)
    return Candidates(pool.sentences.take(rows), pool.key_point_quality[rows], repeats)


def stands_alone(sentence: str) -> bool:
    return not _DEPENDENT.search(sentence)


def clauses(sentence: str) -> list[str]:
    """The parts of a compound sentence, any of which might stand alone."""
    parts = _CLAUSE_BREAK.split(sentence)
    return [part.strip() for part in parts if part.strip()] if len(parts) > 1 else []


def _usual_spelling(rows: list[int], texts: list[str]) -> int:
    counts = Counter(texts[row] for row in rows)
    return max(rows, key=lambda row: (tidiness(texts[row]), counts[texts[row]]))
