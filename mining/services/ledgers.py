"""Each analysis's ledger, kept in memory and on disk, and brought up to date when it is asked for.

The database stays the truth. A correction patches a few matches; new or merged reviews cost a
reading of only what is new.
"""

import json
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from threading import Lock

import numpy as np

from mining.errors import InputError
from mining.kpa import ledger
from mining.kpa.ledger import Extra, Ledger, Table
from mining.models import Analysis
from mining.services import files, ledger_rows, opinions

# A ledger takes about 25 MB for 100,000 reviews.
IN_MEMORY = 8


class _Slot:
    def __init__(self) -> None:
        self.lock = Lock()
        self.ledger = ledger.empty()
        self.shape = ""
        self.revision: int | None = None


def of(analysis: Analysis) -> Ledger:
    # The stamps are read before the rows, so a ledger is never older than it claims to be.
    revision, shape = ledger_rows.stamps(analysis)
    slot = _slot(analysis.pk, analysis.key_point_set.created)
    with slot.lock:
        if slot.shape != shape:
            slot.revision = None
            with suppress(FileNotFoundError, InputError):
                slot.shape, slot.ledger = _load(analysis)
        if slot.shape != shape:
            slot.shape, slot.ledger = shape, ledger_rows.caught_up(analysis, slot.ledger)
            # The saved one only saves time, so a full disk or a lost S3 must not fail a page.
            with suppress(OSError, InputError):
                # A superseded analysis has lost its folder.
                if opinions.present(analysis):
                    _save(analysis, shape, slot.ledger)
        if slot.revision != revision:
            slot.ledger = slot.ledger.corrected(ledger_rows.corrections(analysis))
            slot.revision = revision
        return slot.ledger


def forget() -> None:
    """Drop what this process holds."""
    _slot.cache_clear()


@lru_cache(IN_MEMORY)
def _slot(*identity: object) -> _Slot:
    """Ids alone would not do: a restored database hands them out again."""
    return _Slot()


def _save(analysis: Analysis, shape: str, saved: Ledger) -> None:
    about = {"shape": shape, "extras": {name: it.values for name, it in saved.extras.items()}}
    arrays = {
        "about": np.frombuffer(json.dumps(about).encode(), np.uint8),
        **{f"reviews.{name}": column for name, column in saved.reviews.items()},
        **{f"matches.{name}": column for name, column in saved.matches.items()},
        **{f"extras.{place}": it.codes for place, it in enumerate(saved.extras.values())},
    }
    buffer = BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    files.write(opinions.ledger_name(analysis), buffer)


def _load(analysis: Analysis) -> tuple[str, Ledger]:
    if not analysis.opinions:
        raise FileNotFoundError
    tables: dict[str, Table] = defaultdict(dict)
    with files.opened(opinions.ledger_name(analysis)) as file, np.load(file) as arrays:
        for key, array in arrays.items():
            table, _, name = key.partition(".")
            tables[table][name] = array
    about = json.loads(tables["about"][""].tobytes())
    kept = zip(about["extras"].items(), tables["extras"].values(), strict=True)
    extras = {name: Extra(values, codes) for (name, values), codes in kept}
    return about["shape"], Ledger(tables["reviews"], tables["matches"], extras)
