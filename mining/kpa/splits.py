"""Held-out data, fixed by hash so that no run can choose its own test set."""

from hashlib import sha256
from typing import Literal

Split = Literal["train", "dev", "test"]


def position(key: str) -> float:
    """A number in [0, 1) that depends on the key alone."""
    return int.from_bytes(sha256(key.encode()).digest()[:6]) / 2**48


def split_of(key: str) -> Split:
    """Half of all keys train the bundled models, a quarter tune them and a quarter test them."""
    place = position(key)
    return "train" if place < 0.5 else "dev" if place < 0.75 else "test"


def in_test_half(sentence: str) -> bool:
    """Of a file of labelled sentences, the half that no model is trained or calibrated on."""
    return position(sentence) >= 0.5
