"""A real BERT that is small enough to train in a test, and invented data to train it on."""

import csv
import re
from itertools import product
from pathlib import Path

from mining.models import Domain

ASPECTS = ("staff", "room", "bed", "breakfast", "pool", "lobby", "shower", "view")
PRAISE = ("great", "lovely", "wonderful", "excellent")
BLAME = ("awful", "terrible", "dirty", "horrible")
DEGREES = ("", "very ", "really ", "so ")


def said(adjectives):
    return [f"The {a} was {d}{word}." for a, d, word in product(ASPECTS, DEGREES, adjectives)]


def tiny_checkpoint(folder: Path, dropout=0.0) -> str:
    import torch
    import transformers

    words = sorted(set(re.findall(r"\w+|\.", " ".join(said(PRAISE + BLAME)).lower())))
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=40,
        initializer_range=0.2,
        hidden_dropout_prob=dropout,
        attention_probs_dropout_prob=dropout,
    )
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    numbered = {word: number for number, word in enumerate(vocabulary)}
    transformers.BertTokenizer(vocab=numbered).save_pretrained(folder)
    return str(folder)


def write(path, header, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])


def public_data(folder: Path) -> str:
    """In the layout of ArgKP and ArgQ. An argument matches the key point about its aspect."""
    for split, adjectives in (("train", PRAISE), ("dev", BLAME[:1]), ("test", BLAME[1:2])):
        arguments, points = said(adjectives)[::2], [f"The {it} was great." for it in ASPECTS[:4]]
        for kind, header, texts in (
            ("arguments", "arg_id,argument", arguments),
            ("key_points", "key_point_id,key_point", points),
        ):
            rows = [(number, text, "Inns", 1) for number, text in enumerate(texts)]
            write(folder / f"argkp/{kind}_{split}.csv", f"{header},topic,stance", rows)
        labels = [
            (a, k, int(argument.split()[1] == point.split()[1]))
            for (a, argument), (k, point) in product(enumerate(arguments), enumerate(points))
        ]
        write(folder / f"argkp/labels_{split}.csv", "arg_id,key_point_id,label", labels)
    rated = [(text, 0.3 if " so " in text else 0.9) for text in said(PRAISE + BLAME)]
    write(folder / "argq/train.csv", "argument,WA", rated[::2])
    write(folder / "argq/test.csv", "argument,WA", rated[1::2])
    return str(folder)


def reviewed_domain(businesses=("Inn",), each=256):
    domain = Domain.objects.create(name="Inns", slug="inns")
    reviews = [(5, text) for text in said(PRAISE)] + [(1, text) for text in said(BLAME)]
    for name in businesses:
        own = domain.businesses.create(key=name, name=name).reviews
        own.bulk_create(
            own.model(business=own.instance, key=str(number), stars=stars, text=text)
            for number, (stars, text) in enumerate(reviews[:: len(reviews) // each])
        )
    return domain
