"""The shipped models on data that they were neither trained nor calibrated on.

python -m benchmarks.quality DATA_DIR
"""

from argparse import ArgumentParser
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score, precision_recall_curve

from mining.kpa import metrics
from mining.kpa.polarity import OPINIONS
from mining.neural import profiles
from mining.neural.bundle import Models
from mining.neural.encoder import Encoder
from mining.neural.training.build import CHECKPOINT
from mining.neural.training.corpus import REAL_KINDS, Corpus, read_rows

# The recalls at which the paper's table 4 gives its precision.
PAPER_RECALLS = {"positive": 0.88, "negative": 0.70}


def share(correct: np.ndarray) -> str:
    low, high = metrics.wilson_interval(int(correct.sum()), len(correct))
    return f"{correct.mean():.3f} ({low:.2f}-{high:.2f}, n={len(correct)})"


def average_precisions(models: Models, plain: Encoder, pairs: list[tuple[str, str, bool]]) -> str:
    sentences, key_points, correct = zip(*pairs, strict=True)
    ours = models.matcher.paired_scores(models.encode(sentences), models.encode(key_points))
    texts = sorted({*sentences, *key_points})
    vectors = plain.encode(texts).astype(float)
    unit = dict(zip(texts, vectors / np.linalg.norm(vectors, axis=1, keepdims=True), strict=True))
    cosines = [unit[sentence] @ unit[key_point] for sentence, key_point, _ in pairs]
    return (
        f"{average_precision_score(correct, ours):.3f} "
        f"(cosine {average_precision_score(correct, cosines):.3f}, n={len(pairs)})"
    )


def matching(corpus: Corpus, models: Models) -> None:
    for kind in REAL_KINDS:
        pairs = [pair for pair in corpus.pairs if (pair.kind, pair.split) == (kind, "test")]
        scores = models.matcher.paired_scores(
            models.encode([pair.sentence for pair in pairs]),
            models.encode([pair.key_point for pair in pairs]),
        )
        correct = np.array([pair.matches for pair in pairs])[scores >= models.matcher.threshold]
        print(f"Match precision, test {kind}, model-labelled: {share(correct)}")
    plain = Encoder(CHECKPOINT, {})
    rows = read_rows(corpus.data / "matches" / "yelp_pairs.csv")
    crowd = [(row["sentence"], row["key_point"], row["label"] == "1") for row in rows]
    print(f"Match AP, Yelp pairs, crowd-labelled: {average_precisions(models, plain, crowd)}")
    unseen = [
        (example.text, concept.wordings[0], number in example.matches)
        for example in corpus.examples
        if example.split == "test"
        and example.matches is not None
        and example.kind not in REAL_KINDS
        for number, concept in corpus.concepts[example.kind].items()
        if concept.polarity == example.polarity
    ]
    print(
        f"Match AP, unseen kinds of business, invented: {average_precisions(models, plain, unseen)}"
    )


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
    corpus = Corpus(parser.parse_args().data)
    models = Models(*profiles.read(profiles.DEFAULT_PROFILE))
    for report in (matching, sentiment, quality):
        report(corpus, models)


if __name__ == "__main__":
    main()
