"""Requests that arrive together share one transaction, and so one wait for the disk."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from django.db import transaction

T = TypeVar("T")

_turn = threading.Lock()
_waiting: deque[tuple[Callable[[], Any], Future[Any]]] = deque()


def committed(work: Callable[[], T]) -> T:
    """Return once `work` is on disk. It may run in another thread, and must be atomic itself."""
    future: Future[T] = Future()
    _waiting.append((work, future))
    with _turn:
        if not future.done():
            _commit([_waiting.popleft() for _ in range(len(_waiting))])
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
