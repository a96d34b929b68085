"""Locks between all of an installation's processes. A lock ends with the process that holds it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from zlib import crc32

from django.conf import settings
from django.db import Error, connection
from filelock import FileLock, Timeout


@contextmanager
def held(name: str, wait: bool = True) -> Iterator[bool]:
    """Yield whether the lock was got, which it always is after waiting."""
    with ExitStack() as stack:
        got = False
        if connection.vendor == "postgresql":
            key = crc32(name.encode())
            if got := _call("pg_advisory_lock" if wait else "pg_try_advisory_lock", key):
                stack.callback(_release, key)
        else:
            # Processes that share a SQLite database share its folder.
            lock = FileLock(settings.DATA_DIR / f"{name}.lock", -1 if wait else 0, mode=0o600)
            with suppress(Timeout):
                got = stack.enter_context(lock).is_locked
        yield got


def _call(function: str, key: int) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [key])
        return cursor.fetchone()[0] is not False


def _release(key: int) -> None:
    try:
        _call("pg_advisory_unlock", key)
    except Error:
        # That releases it too.
        connection.close()
