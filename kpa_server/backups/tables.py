"""Rows as lines of JSON, in one form for both databases. No model instance is ever made."""

import math
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from io import BufferedReader
from operator import itemgetter
from typing import Any

import orjson
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader

from kpa_server.backups import engines

Model = type[models.Model]
Migration = tuple[str, str]

# Both databases take these as JSON has them. A JSON field travels as its text.
_PLAIN = (
    models.BooleanField,
    models.CharField,
    models.FileField,
    models.IntegerField,
    models.JSONField,
    models.TextField,
)
_ROWS_AT_ONCE = 500
_BYTES_AT_ONCE = 1 << 20


def unknown(migrations: Iterable[Migration]) -> list[Migration]:
    """Those that only a newer version has."""
    return sorted(set(migrations) - MigrationLoader(None).disk_migrations.keys())


def at(migrations: Iterable[Migration]) -> dict[str, Model]:
    """The tables as they are after these migrations, whatever today's models say."""
    # A squashed migration stands in the graph for those that it replaces.
    loader = MigrationLoader(None)
    apps = loader.project_state(sorted(loader.graph.nodes.keys() & set(migrations))).apps
    found = apps.get_models(include_auto_created=True)
    return {it._meta.db_table: it for it in found if it._meta.managed and not it._meta.proxy}


def columns(model: Model) -> list[str]:
    return list(_fields(model))


def counter(model: Model) -> str | None:
    """The column that the database numbers."""
    return model._meta.auto_field.column if model._meta.auto_field else None


def dump(model: Model) -> Iterator[bytes]:
    """Whole lines, a few hundred at a time."""
    fields, quote = _fields(model), connection.ops.quote_name
    floats = [place for place, it in enumerate(fields.values()) if _is_float(it)]
    line = partial(
        orjson.dumps, default=_as_text, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_NAIVE_UTC
    )
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(map(quote, fields))} FROM {quote(model._meta.db_table)}")  # noqa: S608
        while rows := cursor.fetchmany(_ROWS_AT_ONCE):
            if not all(
                math.isfinite(sum(filter(None, map(itemgetter(at), rows)))) for at in floats
            ):
                rows = [[_spelt_out(value) for value in row] for row in rows]
            yield b"".join(map(line, rows))


def load(model: Model, names: Sequence[str], file: Any) -> Iterator[int]:
    """Insert what `dump` wrote, and yield the number of rows at each step."""
    fields, engine = _fields(model), engines.current()
    readers = [(place, it) for place, name in enumerate(names) if (it := _reader(fields[name]))]
    buffered = BufferedReader(file, _BYTES_AT_ONCE)
    while lines := buffered.readlines(_BYTES_AT_ONCE):
        rows = orjson.loads(b"[%b]" % b",".join(lines))
        for place, read in readers:
            for row in rows:
                if row[place] is not None:
                    row[place] = read(row[place])
        engine.insert(model._meta.db_table, names, rows)
        yield len(rows)


def _fields(model: Model) -> dict[str, Any]:
    return {str(it.column): it for it in model._meta.local_concrete_fields if not it.generated}


def _is_float(field: Any) -> bool:
    return isinstance(field, models.FloatField)


def _spelt_out(value: object) -> object:
    """JSON has no infinity, and orjson would write null."""
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _as_text(value: Decimal | bytes | memoryview) -> str:
    return str(value) if isinstance(value, Decimal) else b64encode(value).decode()


def _reader(field: Any) -> Callable[[Any], Any] | None:
    while field.is_relation:
        field = field.target_field
    if isinstance(field, _PLAIN) or field.get_internal_type() == "DateField":
        return None
    if _is_float(field):
        return float
    return lambda value: field.get_db_prep_save(field.to_python(value), connection)
