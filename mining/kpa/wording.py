"""How well a sentence would read as a heading."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import log

import numpy as np

from mining.kpa.matching import Scores

_NOT_WORD = re.compile(r"\W+")
_PERSONAL = {"i", "my", "me", "we", "us", "it", "this", "that", "here", "you"}


def normalised(text: str) -> str:
    """The words alone, so that "Great food!" and "great food" are one key point."""
    return _NOT_WORD.sub(" ", text.casefold()).strip()


def heading(sentence: str) -> str:
    """With single spaces and a capital, which changes neither its words nor its vector."""
    text = " ".join(sentence.split())
    return text[:1].upper() + text[1:]


def tidiness(text: str) -> float:
    """1 for sentence case and plain punctuation, less for each thing unfit for a heading."""
    faults = (
        text[:1].islower(),
        any(letter.isupper() for letter in re.sub(r"\b(?:I|TV|AC|A/C|BBQ)\b", "", text)[1:]),
        bool(re.search(r"[^\w\s',’/.!-]|[.!]\W|\s[,.!]|\s\s|\s-|-\s", text)),
        text.endswith("!"),
    )
    return 1 - 0.1 * sum(faults)


def plainness(texts: Sequence[str], corpus: Sequence[str]) -> Scores:
    """Near 1 for a tidy, brief, impersonal sentence whose word pairs are all usual in the corpus.

    The rarest pair is what gives away a typo ("rooms where noisy") or a flourish.
    """
    counts = Counter(pair for text in corpus for pair in pairwise(normalised(text).split()))

    def score(text: str) -> float:
        words = normalised(text).split()
        rarest = min((counts[pair] for pair in pairwise(words)), default=1)
        usual = 1 + 0.06 * log(min(max(rarest, 1), 30) / 30)
        personal = len(_PERSONAL.intersection(words))
        return tidiness(text) * usual * 0.985 ** len(words) * 0.9**personal

    return np.array([score(text) for text in texts], np.float32)
