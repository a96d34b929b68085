"""An analysis held ready in the worker: its sentences, and which of them each wording matches."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from annotation.services.evidence import texts as remembered
from annotation.services.evidence.asking import MAX_POINTS, Unavailable
from mining.kpa.matching import Indices, Scores
from mining.kpa.polarity import OPINIONS
from mining.models import AnalysedReview, Analysis, Sentence
from mining.services import bundles, key_points, opinions
from mining.services.bulk import batched

# Sets the memory for scores: this many for each sentence of a polarity.
_WORDINGS_AT_ONCE = 48
_IDS_AT_ONCE = 5000
HELD = 4

Wording = tuple[str, str]
"""A text and its polarity."""


class Hits(NamedTuple):
    """The rows that reach the threshold for one wording, with their dot products."""

    rows: Indices
    products: Scores


class Corpus:
    """Rows are the sentences with an opinion, one polarity after the other."""

    def __init__(self, analysis: Analysis) -> None:
        self.models = bundles.load(analysis.bundle)
        self.matcher = self.models.matcher
        self.texts = remembered.of(self.models)
        self.threshold = analysis.threshold
        try:
            stored = {side.word: opinions.read(analysis, side.word) for side in OPINIONS}
            known = {word: opinions.hits(analysis, word) for word in stored}
        except FileNotFoundError:
            raise Unavailable(
                "The files that previews are made from are gone. Match the reviews again."
            ) from None
        self.sides = {word: sides for word, (_, sides) in stored.items()}
        self.facts = np.concatenate([facts for facts, _ in stored.values()])
        first = len(self.sides[OPINIONS[0].word])
        self.spans = dict(zip(stored, (range(first), range(first, len(self.facts))), strict=True))
        self._by_sentence = self.facts["sentence"].argsort(kind="stable")
        self._sentences = self.facts["sentence"][self._by_sentence]

        self.review_ids, self.reviews = np.unique(self.facts["review"], return_inverse=True)
        self._bases: object = None
        self.regroup(analysis)
        self._hits: dict[Wording, Hits] = {}
        # The matching has tried its own wordings, so a draft of them needs no encoder and no pass.
        published = key_points.phrasings(key_points.points(analysis.key_point_set))
        for word, hits in known.items():
            for place, it in enumerate(it for it in published if it.polarity == word):
                own = hits[hits["phrasing"] == place]
                rows = own["row"].astype(np.int64) + self.spans[word].start
                self._hits[it.text, word] = Hits(rows, own["product"].copy())
        # These may have been rescored, which a pass over the vectors would not bring back.
        self._published = dict(self._hits)

    def regroup(self, analysis: Analysis) -> None:
        """Take up the renaming, merging and parting of businesses, which change no array."""
        bases = analysis.summaries.filter(reviews__gt=0).order_by("business_id")
        ids, self.names, sizes = zip(
            *bases.values_list("business", "business__name", "reviews"), strict=True
        )
        if (ids, sizes) != self._bases:
            seen = AnalysedReview.objects.filter(analysis=analysis)
            business_of = dict(seen.values_list("review", "business"))
            owners = [business_of[pk] for pk in self.review_ids.tolist()]
            self.total_reviews: int = sum(sizes)
            self.businesses = np.searchsorted(ids, owners)
            """Of each review, as numbered in `reviews`: its business's place in `names`."""
            self.weights = 1 / (np.array(sizes) * len(sizes))[self.businesses]
            """What each review adds to the coverage."""
            self._bases = ids, sizes

    def hits(self, wordings: Sequence[Wording]) -> list[Hits]:
        """Each wording meets the sentences once, so an edit costs only what it changes."""
        if len(self._hits) > MAX_POINTS + len(self._published):
            self._hits = dict(self._published)
        # Held locally, since another thread may start afresh meanwhile.
        known = self._hits
        new = [wording for wording in dict.fromkeys(wordings) if wording not in known]
        for polarity, span in self.spans.items():
            texts = [text for text, side in new if side == polarity]
            for part in batched(texts, _WORDINGS_AT_ONCE):
                for text, products in zip(part, self.products(part, polarity), strict=True):
                    rows = np.flatnonzero(self.reach(products))
                    known[text, polarity] = Hits(rows + span.start, products[rows])
        return [known[wording] for wording in wordings]

    def products(self, texts: Sequence[str], polarity: str, rows: Indices | None = None) -> Scores:
        """Each text against these rows, or against all of the polarity."""
        sides = self.sides[polarity]
        if rows is not None:
            sides = sides[rows - self.spans[polarity].start]
        if not len(sides):
            return np.empty((len(texts), 0), np.float32)
        return self.texts.key_point_side(texts) @ sides.T

    def reach(self, products: Scores) -> np.ndarray:
        return self.matcher.calibrated(products) >= self.threshold

    def rows_of(self, sentence_ids: Iterable[int]) -> Indices:
        """The rows of those that are here."""
        return self._by_sentence[np.isin(self._sentences, list(sentence_ids))]

    def polarity(self, row: int) -> str:
        return next(word for word, span in self.spans.items() if row < span.stop)

    def sentences(self, rows: Iterable[int]) -> dict[int, str]:
        row_of = {int(self.facts["sentence"][row]): row for row in rows}
        return {
            row_of[pk]: review[start:end]
            for part in batched(row_of, _IDS_AT_ONCE)
            for pk, review, start, end in Sentence.objects.filter(pk__in=part).values_list(
                "pk", "review__text", "start", "end"
            )
        }

    def covered(self, rows: Indices) -> np.ndarray:
        """For each review, whether it has one of these rows."""
        found = np.zeros(len(self.weights), bool)
        found[self.reviews[rows]] = True
        return found


_held: dict[str, Corpus] = {}


def of(folder: str) -> Corpus:
    """By its folder, which never changes. The one used longest ago makes room."""
    found = _held.pop(folder, None)
    _held[folder] = found or Corpus(Analysis.objects.select_related("bundle").get(opinions=folder))
    keep_only(list(_held)[-HELD:])
    return _held[folder]


def keep_only(folders: Iterable[str]) -> None:
    """A deleted array frees its disk space only once it is no longer mapped."""
    for folder in _held.keys() - set(folders):
        del _held[folder]
