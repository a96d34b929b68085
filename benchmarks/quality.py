"""The shipped models on data that they were neither trained nor calibrated on.

python -m benchmarks.quality DATA_DIR [--judging FOLDER]

Set KPA_DATA_DIR to keep vectors and scores between runs. Matches and key points are model-labelled:
see benchmarks/judge.py.
"""

import os
from argparse import ArgumentParser
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import django
import numpy as np
from django.core.management import call_command
from sklearn.metrics import average_precision_score, precision_recall_curve

from benchmarks.judge import Judge
from mining.kpa import metrics
from mining.kpa.polarity import OPINIONS
from mining.kpa.splits import position
from mining.neural import profiles
from mining.neural.bundle import Models
from mining.neural.encoder import Encoder
from mining.neural.training.corpus import REAL_KINDS, Corpus, read_rows
from mining.neural.training.shipping import CHECKPOINT

# The recalls at which the paper's table 4 gives its precision.
PAPER_RECALLS = {"positive": 0.88, "negative": 0.70}
# Of the sentences. The cross-encoder reads each against every key point.
UNSEEN_SHARE = 0.25


def average_precisions(pairs: list[tuple[str, str, bool]]) -> str:
    """Of each profile and of cosine, with intervals from resampling the sentences."""
    sentences, key_points, correct = zip(*pairs, strict=True)
    scores = {}
    for profile in profiles.PROFILES:
        models = Models(*profiles.read(profile))
        scores[profile] = models.matcher.paired_scores(*map(models.encode, (sentences, key_points)))
    texts = sorted({*sentences, *key_points})
    vectors = Encoder(CHECKPOINT, {}).encode(texts).astype(float)
    unit = dict(zip(texts, vectors / np.linalg.norm(vectors, axis=1, keepdims=True), strict=True))
    scores["cosine"] = [unit[sentence] @ unit[key_point] for sentence, key_point, _ in pairs]
    distinct, owners = np.unique(sentences, return_inverse=True)
    count = len(distinct)
    resamples = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), 200)
    parts = []
    for name, own in scores.items():
        again = [average_precision_score(correct, own, sample_weight=w[owners]) for w in resamples]
        low, high = np.quantile(again, [0.025, 0.975])
        parts.append(f"{name} {average_precision_score(correct, own):.3f} ({low:.2f}-{high:.2f})")
    return f"{', '.join(parts)}; n={len(pairs)}"


def judge_against_crowd(corpus: Corpus, judge: Judge) -> None:
    """On all pairs that the crowd matched, and three times as many of the others."""
    rows = read_rows(corpus.data / "matches" / "yelp_pairs.csv")
    yes, no = ([row for row in rows if row["label"] == label] for label in "10")
    drawn = Random(0).sample(no, 3 * len(yes))
    said = [
        [judge.answer("match", r["domain"].lower(), r["sentence"], r["key_point"]) for r in part]
        for part in (yes, drawn)
    ]
    if None not in said[0] + said[1]:
        right, wrong = sum(said[0]), np.mean(said[1]) * len(no)
        print(
            f"The judge against the crowd, Yelp pairs: says yes to {np.mean(said[0]):.3f} of the "
            f"crowd's {len(yes)} matches and to {np.mean(said[1]):.3f} of {len(drawn)} others, "
            f"so the crowd agrees with {right / (right + wrong):.3f} of its yeses"
        )


def matching(corpus: Corpus) -> None:
    rows = read_rows(corpus.data / "matches" / "yelp_pairs.csv")
    crowd = [(row["sentence"], row["key_point"], row["label"] == "1") for row in rows]
    print(f"Match AP, Yelp pairs, crowd-labelled: {average_precisions(crowd)}")
    unseen = [
        (example.text, concept.wordings[0], number in example.matches)
        for example in corpus.examples
        if example.split == "test"
        and example.matches is not None
        and example.kind not in REAL_KINDS
        for number, concept in corpus.concepts[example.kind].items()
        if concept.polarity == example.polarity
    ]
    unseen = [pair for pair in unseen if position(pair[0]) < UNSEEN_SHARE]
    print(f"Match AP, unseen kinds of business, invented: {average_precisions(unseen)}")


def sentiment(corpus: Corpus, models: Models) -> None:
    for name in ("semeval16", "dynasent"):
        examples = [example for example in corpus.public_sentiment(name) if example.split == "test"]
        encoded = models.encode([example.text for example in examples])
        for polarity, scores in zip(OPINIONS, models.sentiment(encoded).T, strict=True):
            correct = np.array([example.polarity == polarity.word for example in examples])
            precision, recall = metrics.precision_recall(
                models.polarity(encoded) == polarity, correct
            )
            precisions, recalls, _ = precision_recall_curve(correct, scores)
            wanted = PAPER_RECALLS[polarity.word]
            print(
                f"Sentiment, {name} held-out half, {polarity.word}: precision {precision:.3f} at "
                f"recall {recall:.3f}; {precisions[recalls >= wanted][-1]:.3f} at recall {wanted}"
            )


def quality(corpus: Corpus, models: Models) -> None:
    examples = [
        example for example in corpus.examples if example.verdict and example.split == "test"
    ]
    encoded = models.encode([example.text for example in examples])
    good = np.array([example.verdict == "good" for example in examples])
    scores = models.key_point_quality(encoded)
    precision, recall = metrics.precision_recall(
        scores >= models.thresholds.key_point_quality, good
    )
    print(
        f"Key point quality, test businesses, model-labelled: precision {precision:.3f} at recall "
        f"{recall:.3f}, AP {average_precision_score(good, scores):.3f} (argument quality "
        f"{average_precision_score(good, models.argument_quality(encoded)):.3f}, n={len(good)})"
    )
    rows = read_rows(corpus.data / "argq" / "test.csv.gz")
    predicted = models.argument_quality(models.encode([row["argument"] for row in rows]))
    pearson = np.corrcoef(predicted, [float(row["WA"]) for row in rows])[0, 1]
    print(f"Argument quality, ArgQ test split: Pearson {pearson:.3f}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--judging", type=Path, metavar="FOLDER", help="for open questions")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--seed", type=int, default=1, help="another one draws a fresh sample")
    options = parser.parse_args()
    corpus, judge = Corpus(options.data), Judge(options.judging)
    with TemporaryDirectory() as scratch:
        os.environ.setdefault("KPA_DATA_DIR", scratch)
        os.environ["DJANGO_SETTINGS_MODULE"] = "kpa_server.settings"
        django.setup()
        from benchmarks import protocol

        call_command("migrate", verbosity=0)
        for kind in REAL_KINDS:
            protocol.report(corpus, kind, options.split, judge, options.seed)
    print()
    judge_against_crowd(corpus, judge)
    if waiting := judge.ask():
        print(f"{waiting:,} questions wait for a judge. --judging FOLDER writes them out.")
    matching(corpus)
    models = Models(*profiles.read(profiles.FAST))
    sentiment(corpus, models)
    quality(corpus, models)


if __name__ == "__main__":
    main()
