"""Masked-language-model adaptation to the domain's sentences (paper section 4)."""

from mining.errors import InputError
from mining.models.versions import BEFORE
from mining.neural.tuning.predictor import masked_loss
from mining.neural.tuning.settings import Examples, Task
from mining.services.paper import texts
from mining.services.paper.training import Training

LOSS = "Masked-token loss"
MIN_SENTENCES = 100
HELD_OUT_SENTENCES = 1000


def train(run: Training) -> None:
    options, progress = run.options, run.progress
    reviews = texts.reviews_of(run.domain, options.paper_split, progress)
    wanted = options.max_examples or texts.ADAPTATION_SENTENCES
    # With room for those that are held out.
    limit = int(wanted * 1.2) + int(HELD_OUT_SENTENCES / texts.HELD_OUT_SHARE)
    sides: tuple[list[str], list[str]] = [], []
    for text in texts.drawn(texts.adaptation_sentences(reviews, progress), limit):
        sides[texts.held_out(text)].append(text)
    taught, held = sides
    if len(taught) < MIN_SENTENCES or not held:
        raise InputError(
            f"“{run.domain}” has only {len(taught)} sentences of 20 to 150 characters to learn "
            f"from, and adaptation needs {MIN_SENTENCES}. Import more reviews."
        )
    run.fit(Examples(Task.MASKED_LM, taught[:wanted]))
    held, tokens = held[: min(wanted, HELD_OUT_SENTENCES)], options.tuning().max_tokens
    run.measured(BEFORE.format(LOSS), masked_loss(run.source, held, tokens, progress))
    run.measured(LOSS, masked_loss(str(run.result), held, tokens, progress))
    run.measured("Held-out sentences", len(held))
