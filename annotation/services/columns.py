"""A campaign's judgments as arrays, in which a million are quick to read and small to hold."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from django.db import connection
from numpy.typing import NDArray

from annotation.crowd.kappa import Codes, encode
from annotation.crowd.tasks import Answers
from annotation.models import Campaign, Item, Participant

ROWS_AT_ONCE = 2000
_ROW = np.dtype("i8, i8, i8, f8, f8")


@dataclass(frozen=True)
class Columns:
    patterns: list[Answers]
    """The few different sets of answers, which `pattern` points into."""
    pattern: Codes
    item: Codes
    participant: Codes
    seconds: NDArray[np.float64]
    correct: NDArray[np.float64]
    """Both are NaN where unknown."""
    labelled: NDArray[np.bool_]
    random: NDArray[np.bool_]

    def by_participant(self) -> Iterator[tuple[int, Codes]]:
        """Each person's id and rows."""
        order = np.argsort(self.participant, kind="stable")
        ids, starts = np.unique(self.participant[order], return_index=True)
        return zip(ids.tolist(), np.split(order, starts[1:]), strict=False)


def columns_of(campaign: Campaign) -> Columns:
    """Everyone's latest answers, but nothing from those who withdrew."""
    texts: dict[str, int] = defaultdict(count().__next__)
    with connection.chunked_cursor() as cursor:
        cursor.execute(
            """SELECT CAST(answers AS text), item_id, participant_id, seconds, correct
            FROM annotation_judgment WHERE campaign_id = %s AND NOT superseded ORDER BY id""",
            [campaign.pk],
        )
        found = chain.from_iterable(iter(lambda: cursor.fetchmany(ROWS_AT_ONCE), []))
        rows = np.fromiter(((texts[a], b, c, d, e) for a, b, c, d, e in found), _ROW)
    withdrawn = campaign.participants.filter(status=Participant.Status.WITHDRAWN)
    rows = rows[~np.isin(rows["f2"], list(withdrawn.values_list("pk", flat=True)))]
    text, item, participant, seconds, correct = (rows[name] for name in _ROW.names or ())
    # The same answers can be stored in different orders.
    patterns, codes = encode(frozenset(json.loads(each).items()) for each in texts)
    ids = campaign.items.values_list("pk", flat=True)
    return Columns(
        list(map(dict, patterns)),
        codes[text],
        item,
        participant,
        seconds,
        correct,
        labelled=~np.isin(item, list(ids.exclude(role__in=Item.LABELLED))),
        random=~np.isin(item, list(ids.filter(random=False))),
    )
