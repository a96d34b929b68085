"""What an evaluation shows, from its frozen samples and the labels as they stand now."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from annotation.crowd import rules
from annotation.models import Configuration, Evaluation, Label
from annotation.services.evaluation import verdicts
from mining.errors import InputError
from mining.kpa import evaluation as measures
from mining.kpa.evaluation import Point, Reach, Share

COMPARED_COVERAGE = 0.75
TOP_KEY_POINTS = 10


class Pair(NamedTuple):
    item: int
    sentence: str
    key_point: str
    score: float
    label: str
    """Empty where the rule gives none yet."""
    faulty: int
    """Votes for "faulty key point"."""


class Ranked(NamedTuple):
    text: str
    matches: int


class Errors(NamedTuple):
    """One key point's distinct judged matches, at the threshold that summaries use."""

    key_point: str
    judged: int
    faulty: int
    wrong: list[Pair]


@dataclass(frozen=True)
class Outcome:
    configuration: Configuration
    pairs: list[Pair]
    labelled: int
    undecided: int
    curve: list[Point]
    in_use: Point
    compared: Point
    precision_per_key_point: float | None
    guidelines: Share
    guidelines_undecided: int
    wrong_matches: list[Errors]

    @property
    def name(self) -> str:
        return self.configuration.name

    @property
    def drawn(self) -> int:
        return len(self.pairs)

    @property
    def top(self) -> list[Ranked]:
        return [Ranked(text, n) for text, n in self.configuration.key_points[:TOP_KEY_POINTS] if n]


@dataclass(frozen=True)
class Results:
    evaluation: Evaluation
    rule: str
    rules: list[str]
    quality_rule: str
    outcomes: list[Outcome]

    @property
    def rule_name(self) -> str:
        return RULE_NAMES[self.rule]

    @property
    def quality_rule_name(self) -> str:
        return RULE_NAMES[self.quality_rule]


RULE_NAMES: dict[str, str] = {
    Label.Rule.PAPER: "the paper's rule",
    Label.Rule.MAJORITY: "majority",
    Label.Rule.DAWID_SKENE: "Dawid-Skene",
}


def of(evaluation: Evaluation, rule: str | None = None) -> Results:
    """Under one rule for all configurations; by default each campaign's own."""
    if rule and rule not in RULE_NAMES:
        raise InputError(f"The rule must be one of: {', '.join(RULE_NAMES)}.")
    campaign, second = evaluation.campaign, evaluation.quality_campaign
    labels, quality_labels = verdicts.stored(campaign), verdicts.stored(second)
    usable = verdicts.usable(campaign, labels)
    chosen = rule or (usable or [campaign.aggregation])[0]
    quality_usable = verdicts.usable(second, quality_labels) if second else []
    quality_rule = chosen if chosen in quality_usable or not quality_usable else quality_usable[0]
    values = verdicts.under(chosen, campaign, labels)
    qualities = verdicts.under(quality_rule, second, quality_labels)
    faulty = {label.item_id: label.votes["match"].get("faulty", 0) for label in labels}
    texts = {pk: rest for pk, *rest in campaign.items.values_list("pk", "text", "key_point")}
    outcomes = []
    for configuration in evaluation.configurations.all():
        pairs = [
            Pair(pk, texts[pk][0], texts[pk][1], score, values.get(pk, ""), faulty.get(pk, 0))
            for pk, score in configuration.pairs
        ]
        assessed = Counter(qualities.get(pk) for pk in configuration.assessed)
        outcomes.append(_outcome(configuration, pairs, assessed))
    return Results(evaluation, chosen, usable, quality_rule, outcomes)


def _outcome(
    configuration: Configuration, pairs: list[Pair], assessed: Counter[str | None]
) -> Outcome:
    decided = [pair for pair in pairs if pair.label in rules.VALUES["match"]]
    scores = np.array([pair.score for pair in decided])
    correct = np.array([pair.label == Label.Value.CORRECT for pair in decided], bool)

    def point(reach: Reach) -> Point:
        # Below t_min nothing was drawn, so the sample says nothing there.
        sampled = reach.threshold >= configuration.min_score
        precision = measures.precision_at(reach.threshold, scores, correct)
        return Point(reach, precision if sampled else Share.of(0, 0))

    in_use = point(Reach(*configuration.in_use))
    counted = (scores >= in_use.reach.threshold) & bool(in_use.precision.total)
    matches = [pair for pair, counts in zip(decided, counted, strict=True) if counts]
    good, bad = assessed[Label.Value.GOOD], assessed[Label.Value.BAD]
    return Outcome(
        configuration,
        pairs,
        len(decided),
        sum(pair.label == rules.UNDECIDED for pair in pairs),
        measures.curve([Reach(*step) for step in configuration.steps], scores, correct),
        in_use,
        point(Reach(*configuration.compared)),
        measures.precision_per_key_point([pair.key_point for pair in matches], correct[counted]),
        Share.of(good, good + bad),
        assessed[rules.UNDECIDED],
        _errors([pair for pair in decided if pair.score >= in_use.reach.threshold]),
    )


def _errors(matches: list[Pair]) -> list[Errors]:
    """Most wrong matches first; within a key point, the most confident first."""
    grouped = defaultdict(list)
    for pair in sorted({it.item: it for it in matches}.values(), key=lambda it: -it.score):
        grouped[pair.key_point].append(pair)
    found = (
        Errors(
            text,
            len(own),
            sum(pair.faulty for pair in own),
            [pair for pair in own if pair.label == Label.Value.INCORRECT],
        )
        for text, own in grouped.items()
    )
    return sorted((it for it in found if it.wrong), key=lambda it: (-len(it.wrong), it.judged))
