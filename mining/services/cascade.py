"""Deleting rows with all that hangs on them, leaves first, in transactions that are each short.

Django's own cascade is one transaction, and holds every row in memory. Here the database is whole
after each step, so a deletion that is killed can simply be run again.
"""

import time
from collections.abc import Callable, Sequence
from typing import Any

from django.db import connection, models, transaction
from django.db.models import QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete

from mining.services.bulk import STATEMENT_VALUES, Keys, keys_of

STEP_SECONDS = 0.05
_FIRST_STEP_ROWS = 200


def delete(rows: QuerySet[Any]) -> None:
    keys = keys_of(rows)
    for start in range(0, len(keys), STATEMENT_VALUES):
        delete_dependants(rows.model, keys[start : start + STATEMENT_VALUES])
    _in_steps(rows.model, keys, lambda part: part._raw_delete(part.db))


def delete_dependants(model: type[models.Model], keys: Sequence[int] | Keys) -> None:
    relation: Any
    for relation in get_candidate_relations_to_delete(model._meta):
        field, rule = relation.field, relation.on_delete
        found = field.model._base_manager.filter(**{f"{field.name}__in": list(map(int, keys))})
        if rule in (models.CASCADE, models.RESTRICT):
            # What restricts a row here belongs to the same owner, and goes with it.
            delete(found)
        elif rule is models.SET_NULL:
            blank = {field.name: None}
            _in_steps(field.model, keys_of(found), lambda part, blank=blank: part.update(**blank))


def _in_steps(model: type[models.Model], keys: Keys, write: Callable[..., object]) -> None:
    """Rows differ a thousandfold in what they cost, so each step's time sets the next's size."""
    done, size = 0, _FIRST_STEP_ROWS
    while done < len(keys):
        # Waiting for the lock and for the disk is not timed: a smaller step would not shorten it.
        with transaction.atomic():
            began = time.monotonic()
            write(model._base_manager.filter(pk__in=keys[done : done + size].tolist()))
            took = time.monotonic() - began
        done += size
        size = min(size * 2, STATEMENT_VALUES) if took < STEP_SECONDS else max(size // 2, 10)
        if connection.vendor == "sqlite":
            # Its writers poll for the lock, and get it only if it is left free for a while.
            time.sleep(min(took, STEP_SECONDS) / 2)
