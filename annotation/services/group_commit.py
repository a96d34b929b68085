"""Requests that arrive together share one transaction, and so one wait for the disk."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from django.db import transaction

T = TypeVar("T")

_turn = threading.Lock()
_waiting: deque[tuple[int, Callable[[], Any], Future[Any]]] = deque()


def committed(work: Callable[[], T], row: int) -> T:
    """Return once `work` is on disk. It may run in another thread, and must be atomic itself.

    `row` is the id of the row that it locks. A group keeps its locks until it commits, so each
    takes them highest first, or two processes' groups could wait for each other.
    """
    future: Future[T] = Future()
    _waiting.append((row, work, future))
    with _turn:
        if not future.done():
            group = [_waiting.popleft() for _ in range(len(_waiting))]
            _commit([it[1:] for it in sorted(group, key=lambda it: -it[0])])
    return future.result()


def _commit(group: list[tuple[Callable[[], Any], Future[Any]]]) -> None:
    results = {}
    try:
        with transaction.atomic():
            for work, future in group:
                try:
                    results[future] = work()
                except Exception as error:
                    # A fault such as a full disk can take the others' work with it.
                    if transaction.get_rollback():
                        raise
                    future.set_exception(error)
    except Exception as error:  # noqa: BLE001 - raised again in each thread
        for _, future in group:
            if not future.done():
                future.set_exception(error)
    else:
        for future, result in results.items():
            future.set_result(result)
