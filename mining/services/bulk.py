"""Writing many rows quickly, in transactions that are each short."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from django.db import connection, models, transaction
from numpy.typing import NDArray

T = TypeVar("T")
M = TypeVar("M", bound=models.Model)
Keys = NDArray[np.int64]

BATCH_ROWS = 5000
# SQLite binds at most 32,766 values in one statement.
STATEMENT_VALUES = 4000


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def insert_rows(
    model: type[models.Model], fields: Sequence[str], rows: Iterable[tuple[Any, ...]]
) -> None:
    """Insert rows of plain Python values, in order. Model defaults do not apply.

    A foreign key is named `review` or `review_id` and given as its id. Outside a transaction each
    batch commits by itself, so that SQLite's one write lock is never held for long.
    """
    quote = connection.ops.quote_name
    columns = {
        name: field.column for field in model._meta.fields for name in (field.name, field.attname)
    }
    names = ", ".join(quote(str(columns[name])) for name in fields)
    head = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES "  # noqa: S608
    marks = f"({', '.join(['%s'] * len(fields))})"
    for batch in batched(rows, BATCH_ROWS):
        with transaction.atomic(), connection.cursor() as cursor:
            # Not executemany: psycopg2 makes a round trip for each row.
            for part in batched(batch, STATEMENT_VALUES // len(fields)):
                values = [value for row in part for value in row]
                cursor.execute(head + ", ".join([marks] * len(part)), values)


def keys_of(rows: models.QuerySet[Any]) -> Keys:
    """Their ids in order, at 8 bytes a row."""
    found = rows.order_by().values_list("pk", flat=True).iterator(BATCH_ROWS)
    return np.sort(np.fromiter(found, np.int64))


def in_batches(rows: models.QuerySet[M]) -> Iterator[models.QuerySet[M]]:
    """The rows as they are now, a few at a time, to be updated. `cascade` deletes."""
    for batch in batched(map(int, keys_of(rows)), STATEMENT_VALUES):
        yield rows.model._default_manager.filter(pk__in=batch)
