"""All that a backup must say differently to SQLite and to PostgreSQL."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import DatabaseError, connection, transaction
from psycopg2.extras import execute_values

from mining.errors import InputError

Rows = Sequence[Sequence[Any]]


def _ask(sql: str, *values: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values or None)
        return list(cursor.fetchall()) if cursor.description else []


def _quote(name: str) -> str:
    return connection.ops.quote_name(name)


def _insert_into(table: str, columns: Sequence[str]) -> str:
    return f"INSERT INTO {_quote(table)} ({', '.join(map(_quote, columns))}) VALUES "  # noqa: S608


class SQLite:
    @contextmanager
    def snapshot(self) -> Iterator[None]:
        # Not `atomic`, which takes the write lock. The first reading fixes what all others see.
        _ask("BEGIN DEFERRED")
        try:
            _ask("SELECT count(*) FROM sqlite_master")
            yield
        finally:
            _ask("ROLLBACK")

    def last_id(self, table: str, column: str) -> int | None:
        found = _ask("SELECT seq FROM sqlite_sequence WHERE name = %s", table)
        return int(found[0][0]) if found else None

    def set_last_id(self, table: str, column: str, last: int) -> None:
        _ask("DELETE FROM sqlite_sequence WHERE name = %s", table)
        _ask("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", table, last)

    def drop(self, table: str) -> None:
        _ask(f"DROP TABLE {_quote(table)}")

    @contextmanager
    def loading(self, tables: Sequence[str]) -> Iterator[None]:
        """Building an index at the end is several times as fast as keeping it up."""
        indexes = _ask("SELECT name, tbl_name, sql FROM sqlite_master WHERE type = 'index'")
        indexes = [(name, sql) for name, table, sql in indexes if sql and table in tables]
        for name, _ in indexes:
            _ask(f"DROP INDEX {_quote(name)}")
        yield
        for _, sql in indexes:
            _ask(sql)
        connection.check_constraints(list(tables))

    def insert(self, table: str, columns: Sequence[str], rows: Rows) -> None:
        marks = ", ".join("?" * len(columns))
        with connection.wrap_database_errors:
            connection.connection.executemany(f"{_insert_into(table, columns)}({marks})", rows)

    def settle(self) -> None:
        """The log has grown to the size of the database."""
        _ask("PRAGMA wal_checkpoint(TRUNCATE)")


class PostgreSQL:
    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with transaction.atomic():
            _ask("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            _ask("SELECT 1")
            yield

    def last_id(self, table: str, column: str) -> int | None:
        sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s)::regclass)"
        last: int | None = _ask(sql, _quote(table), column)[0][0]
        return last

    def set_last_id(self, table: str, column: str, last: int) -> None:
        _ask("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", _quote(table), column, last)

    def drop(self, table: str) -> None:
        _ask(f"DROP TABLE {_quote(table)} CASCADE")

    @contextmanager
    def loading(self, tables: Sequence[str]) -> Iterator[None]:
        """A foreign key too is checked in one pass at the end, not by a trigger for each row."""
        names = [_quote(table) for table in tables]
        keys = _ask(
            "SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid) "
            "FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])",
            names,
        )
        indexes = _ask(
            "SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) "
            "FROM pg_index WHERE NOT indisunique AND indrelid = ANY(%s::regclass[])",
            names,
        )
        for table, name, _ in keys:
            _ask(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
        for name, _ in indexes:
            _ask(f"DROP INDEX {name}")
        yield
        for _, sql in indexes:
            _ask(sql)
        _ask(f"ANALYZE {', '.join(names)}")
        for table, name, definition in keys:
            _ask(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")

    def insert(self, table: str, columns: Sequence[str], rows: Rows) -> None:
        with connection.wrap_database_errors, connection.connection.cursor() as cursor:
            sql = f"{_insert_into(table, columns)}%s"
            execute_values(cursor, sql, rows, page_size=1000)

    def settle(self) -> None:
        pass


@contextmanager
def damage_explained() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        if getattr(error.__cause__, "sqlite_errorname", "") in {"SQLITE_CORRUPT", "SQLITE_NOTADB"}:
            file = connection.settings_dict["NAME"]
            raise InputError(
                f"The database is damaged ({error}). Move {file}* away, then restore a backup."
            ) from error
        raise


def current() -> SQLite | PostgreSQL:
    return SQLite() if connection.vendor == "sqlite" else PostgreSQL()
