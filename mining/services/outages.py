"""Errors that are the machine's, not the user's or the program's: what to say, and waiting."""

import time
from collections.abc import Callable
from typing import TypeVar

from django.db import InterfaceError, OperationalError, connection
from kombu.exceptions import OperationalError as BrokerError

from mining.errors import InputError, StorageError

T = TypeVar("T")

DISK_FULL = "The server has no disk space left. Free some and try again. What was saved is safe."
DATABASE_AWAY = "The database did not answer. Try again in a moment. What was saved is safe."
STORAGE_AWAY = "The file storage cannot be used. Try again; `kpa doctor` gives the cause."
PATIENCE_SECONDS = 60

_DATABASE_ERRORS = (OperationalError, InterfaceError)
# By their words, since SQLite, PostgreSQL and safetensors each have errors of their own.
_NO_ROOM = ("No space left on device", "Disk quota exceeded", "database or disk is full")


def explain(error: BaseException | None) -> str | None:
    """The message for an outage, also one behind an error in cleaning up. None for any other."""
    chain = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    if any(map(_lacks_room, chain)):
        return DISK_FULL
    if any(isinstance(it, _DATABASE_ERRORS) for it in chain):
        return DATABASE_AWAY
    if any(isinstance(it, StorageError) for it in chain):
        return STORAGE_AWAY
    return None


def passing(error: BaseException) -> bool:
    """Whether the same work may well succeed later, with nobody's help."""
    return explain(error) in (DATABASE_AWAY, STORAGE_AWAY)


def foreseen(error: BaseException) -> bool:
    """Whether its message says all, so that a log needs no traceback."""
    return isinstance(error, (*_DATABASE_ERRORS, BrokerError, InputError))


def patiently(write: Callable[[], T]) -> T:
    """Wait out a restart of the database. `write` must be harmless to repeat."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return write()
        except _DATABASE_ERRORS as error:
            if _lacks_room(error) or connection.in_atomic_block or time.monotonic() > deadline:
                raise
            connection.close()
            time.sleep(0.5)


def _lacks_room(error: BaseException) -> bool:
    # SQLite calls it an I/O error when it cannot grow the index of its log.
    if getattr(error, "sqlite_errorname", "") == "SQLITE_IOERR_SHMSIZE":
        return True
    return any(words in str(error) for words in _NO_ROOM)
