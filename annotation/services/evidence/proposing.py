"""The work that the editor proposes."""

from collections.abc import Iterator, Sequence

import numpy as np

from annotation.models import Verdict
from annotation.services import labels
from annotation.services.evidence import likeness, shortlist
from annotation.services.evidence.answers import Addition, Fault, Proposals
from annotation.services.evidence.trial import EXAMPLES, Trial
from mining.kpa.matching import DUPLICATE_SHARE, NO_MATCH
from mining.kpa.wording import normalised
from mining.neural import heads
from mining.services.key_points import Point

ADDITIONS_PER_POLARITY = 6
WORDINGS = 3
# A wording is pressed on the analyst only if it is this many times as good as the present one.
CLEARLY_BETTER = 1.1
# One slip of one annotator is no reason to drop a key point.
FAULTY_SHARE = 0.2

_FAULTS = {
    "invalid": (Verdict.Reason.INVALID, "It may not make sense on its own."),
    "no_sentiment": (Verdict.Reason.NO_SENTIMENT, "It may be neither praise nor a complaint."),
    "generic": (Verdict.Reason.UNINFORMATIVE, "It may be too general: it names no aspect."),
    "too_specific": (Verdict.Reason.UNINFORMATIVE, "It may be too specific to one business."),
    "multiple_aspects": (Verdict.Reason.MULTIPLE_ASPECTS, "It may cover several aspects."),
}


def proposals(trial: Trial, dropped: Sequence[Point]) -> Proposals:
    wordings, better, additions = {}, [], []
    for polarity in trial.corpus.spans:
        for pk, texts, clearly in _wordings(trial, polarity, dropped):
            wordings[pk] = texts
            better += [pk] * clearly
        additions += _additions(trial, polarity, dropped)
    additions.sort(key=lambda it: -it.coverage_gain)
    faults = [*_called_faulty(trial), *_failing(trial)]
    themes = list(likeness.themes(trial.corpus, trial.points))
    return Proposals(likeness.duplicates(trial), faults, wordings, better, additions, themes)


def _failing(trial: Trial) -> Iterator[Fault]:
    models = trial.corpus.models
    encoded = trial.corpus.texts.encode([it.text for it in trial.points])
    passing = models.key_point_quality(encoded) >= models.thresholds.key_point_quality
    for point, passes, verdicts in zip(
        trial.points, passing, models.verdicts(encoded), strict=True
    ):
        if not passes:
            reason, explanation = _FAULTS[heads.VERDICTS[1 + verdicts[1:].argmax()]]
            yield Fault(point.id, "classifier", reason.value, explanation)


def _called_faulty(trial: Trial) -> Iterator[Fault]:
    """By text, so that a rephrasing clears the charge."""
    judged = {row["key_point"]: row for row in labels.faulty_wordings(trial.domain).reverse()}
    for point in trial.points:
        if (row := judged.get(point.text)) and row["faulty"] >= FAULTY_SHARE * row["votes"]:
            explanation = (
                f"Annotators called it faulty in {row['faulty']} of {row['votes']} judgments."
            )
            yield Fault(point.id, "annotators", Verdict.Reason.INVALID.value, explanation)


def _wordings(
    trial: Trial, polarity: str, dropped: Sequence[Point]
) -> Iterator[tuple[int, list[str], bool]]:
    """Paraphrases among a key point's own matches, by merit and by how many of those they keep."""
    corpus, listed = trial.corpus, shortlist.of(trial.corpus, polarity)
    places = [place for place, it in enumerate(trial.points) if it.polarity == polarity]
    own = [trial.points[place] for place in places]
    if not own:
        return
    texts = [it.text for it in own]
    taken = {normalised(it.text) for it in (*own, *dropped)}
    free = np.array([normalised(it.text) not in taken for it in listed.points], bool)
    scores = corpus.models.mining_matcher.scores(listed.encoded, corpus.texts.encode(texts))
    paraphrases = likeness.similarity(corpus, own, listed.points) >= corpus.threshold
    for column, merit in enumerate(listed.merit_of(corpus, texts)):
        matched = (scores.argmax(axis=1) == column) & (scores[:, column] >= corpus.threshold)
        options = np.flatnonzero(matched & paraphrases[column] & free)
        sampled = trial.places[listed.sample] == places[column]
        if len(options) and sampled.any():
            worth = listed.merit[options] * listed.hits[options][:, sampled].mean(axis=1)
            best = [listed.points[option].text for option in options[(-worth).argsort()[:WORDINGS]]]
            yield own[column].id, best, bool(worth.max() > CLEARLY_BETTER * merit)


def _additions(trial: Trial, polarity: str, dropped: Sequence[Point]) -> list[Addition]:
    corpus = trial.corpus
    chosen = _promising(trial, polarity, dropped)
    # One pass over the sentences for all of them.
    corpus.hits([(it.text, polarity) for it in chosen])
    found = []
    for point in chosen:
        added = Trial(corpus, trial.domain, [*trial.points, point])
        rows = np.flatnonzero(added.places == len(trial.points))
        reviews = int(corpus.covered(rows).sum())
        fresh = added.ranked(rows[trial.places[rows] == NO_MATCH])
        if reviews > 1 and fresh:
            examples = added.examples({0: fresh[:EXAMPLES]})[0]
            gain = added.coverage - trial.coverage
            found.append(Addition(point.text, polarity, gain, reviews, examples))
    return found


def _promising(trial: Trial, polarity: str, dropped: Sequence[Point]) -> list[Point]:
    """Greedily, the candidates that cover most of what the sample has left."""
    corpus, listed = trial.corpus, shortlist.of(trial.corpus, polarity)
    known = likeness.similarity(corpus, listed.points, [*trial.points, *dropped])
    limit = DUPLICATE_SHARE * corpus.threshold
    allowed = ~(known >= limit).any(axis=1)
    unmatched = trial.places[listed.sample] == NO_MATCH
    reviews, hits = corpus.reviews[listed.sample[unmatched]], listed.hits[:, unmatched]
    # A sentence of a review that is already covered counts a little: it shows a missing topic.
    worth = (corpus.weights[reviews] * np.where(trial.covered[reviews], 0.1, 1)).astype(np.float32)
    reach = hits.astype(np.float32)
    chosen: list[Point] = []
    while len(chosen) < ADDITIONS_PER_POLARITY:
        gains = reach @ worth * allowed * listed.merit
        if not gains.any():
            break
        chosen.append(listed.points[gains.argmax()])
        worth[hits[gains.argmax()]] = 0
        allowed &= likeness.similarity(corpus, chosen[-1:], listed.points)[0] < limit
    return chosen
