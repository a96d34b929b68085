"""Where the data at hand falls short of the paper's (sections 3 to 8)."""

from collections import Counter
from typing import NamedTuple

from annotation.crowd import draws
from mining.formats import training_data
from mining.kpa import polarity, sampling
from mining.kpa.polarity import OPINIONS
from mining.kpa.presets import PAPER
from mining.models import Domain
from mining.progress import Progress
from mining.services import sentences
from mining.services.paper import texts
from mining.services.paper.options import Options


class Amount(NamedTuple):
    what: str
    here: int
    paper: int

    @property
    def short(self) -> bool:
        return self.here < self.paper


def amounts(domain: Domain, options: Options, progress: Progress) -> list[Amount]:
    reviews = sentences.split_reviews(domain, progress)
    train = sampling.eligible(reviews, PAPER)
    stars = Counter(polarity.of_stars(it.stars) for it in train if it.stars is not None)
    tested = {review.business for review in draws.paper_test_reviews(reviews)}
    adapting = sum(1 for _ in texts.adaptation_sentences(train, progress))
    return [
        Amount("Reviews (the paper's smaller domain)", len(reviews), 258_000),
        Amount("Sentences to adapt the language model on", adapting, texts.ADAPTATION_SENTENCES),
        Amount("Short reviews for sentiment", len(texts.short_reviews(train, progress)), 261_647),
        *_public(options),
        *(
            Amount(f"Reviews to mine {it.word} key points", stars[it], PAPER.reviews_per_polarity)
            for it in OPINIONS
        ),
        Amount("Test businesses with 100 to 5,000 reviews", len(tested), draws.PAPER_BUSINESSES),
    ]


def _public(options: Options) -> list[Amount]:
    folder, pairs, arguments = options.folder, 0, 0
    if all(training_data.find(folder, name) for name in training_data.ARGKP_FILES):
        splits = (training_data.read_argkp(folder, it) for it in ("train", "dev", "test"))
        pairs = sum(pair.label is not None for split in splits for pair in split)
    if all(training_data.find(folder, name) for name in training_data.ARGQ_FILES):
        arguments = sum(len(training_data.read_argq(folder, it)) for it in ("train", "test"))
    path = options.sentences_file
    labelled = len(training_data.read_sentences(path)) if path else 0
    return [
        Amount("Labelled sentences for t_s", labelled, 952),
        Amount("ArgKP pairs", pairs, 24_000),
        Amount("ArgQ arguments", arguments, 30_000),
    ]
