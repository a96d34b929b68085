"""Keeping a second core busy while the first reads and writes the database."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def ahead(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `map`, but an item is worked on while the last is consumed and the next is made.

    `work` runs in another thread, so it must not query. It gains what it spends without the GIL.
    """
    pool = ThreadPoolExecutor(1)
    running: list[Future[R]] = []
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > 1:
                yield running.pop(0).result()
        for last in running:
            yield last.result()
    finally:
        pool.shutdown(cancel_futures=True)
