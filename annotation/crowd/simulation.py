"""Simulated annotators, for tests and benchmarks. Nothing here is anybody's real answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class SimulatedAnnotator:
    accuracy: float | None
    """None for a random clicker."""

    def answer(self, truth: str, options: Sequence[str], random: Random, hard: bool = False) -> str:
        """On a hard item, everyone guesses."""
        if self.accuracy is None or hard:
            return random.choice(options)
        if random.random() < self.accuracy:
            return truth
        return random.choice([option for option in options if option != truth])


@dataclass(frozen=True)
class Scenario:
    """A yes / no question. Annotators 0 to `clickers` - 1 click at random."""

    annotators: int = 30
    clickers: int = 0
    accuracy: tuple[float, float] = (0.85, 0.95)
    """Each honest annotator's is drawn from this range."""
    yes_share: float = 0.5
    hard_share: float = 0
    items: int = 1000
    judgments: int = 10
    block: int = 50
    """How many items in a row go to the same people."""

    def rows(self, seed: int) -> list[tuple[int, int, str]]:
        """Rows of (item, annotator, answer)."""
        random, rows = Random(seed), []
        people = [
            SimulatedAnnotator(None if number < self.clickers else random.uniform(*self.accuracy))
            for number in range(self.annotators)
        ]
        for item in range(self.items):
            if item % self.block == 0:
                team = random.sample(range(self.annotators), self.judgments)
            truth = "yes" if random.random() < self.yes_share else "no"
            hard = random.random() < self.hard_share
            rows += [(item, a, people[a].answer(truth, ("yes", "no"), random, hard)) for a in team]
        return rows


SCENARIOS = {
    "30% clickers, honest 75% accurate": Scenario(clickers=9, accuracy=(0.75, 0.75)),
    "30% clickers, honest 85-95% accurate": Scenario(clickers=9),
    "30% clickers, 200 one-batch workers": Scenario(200, 60, items=2000, block=100),
    "97% of answers alike": Scenario(yes_share=0.98, accuracy=(0.985, 0.995)),
    "97% alike, 30% clickers": Scenario(clickers=9, yes_share=0.98, accuracy=(0.985, 0.995)),
    "skewed and noisy": Scenario(yes_share=0.97),
    "50% hard items": Scenario(hard_share=0.5),
    "50% hard items, 30% clickers": Scenario(clickers=9, hard_share=0.5),
    "85% hard items": Scenario(hard_share=0.85),
}
