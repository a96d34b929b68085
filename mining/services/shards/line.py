"""A job's batches in a line: made and consumed here, worked on in a thread or by helpers."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import closing
from typing import Any, TypeVar

from mining.neural.bundle import Models
from mining.services.shards import payloads
from mining.services.shards.crew import POLL_SECONDS, Crew, Turn
from mining.services.shards.payloads import Payload

T = TypeVar("T")

# One is worked on and one waits, so the thread is busy while this one reads and writes rows.
OWN_TURNS = 2
# How far the line may run past its oldest batch, for each helper, before that one is done here.
TURNS_PER_HELPER = 6


def through(
    task: str, models: Models, params: dict[str, Any], items: Iterable[tuple[T, Payload]]
) -> Iterator[tuple[T, Payload]]:
    """Each item with the task's result in place of its payload, in order.

    With no helper this writes no shard, and outside a job it invites none.
    """
    work, rest = payloads.work_of(task, models, params), iter(items)
    line: deque[tuple[T, Turn]] = deque()
    more = True
    pool = ThreadPoolExecutor(1)
    with closing(Crew(task, models, params)) as crew:
        try:
            while more or line:
                own = [turn.future for _, turn in line if turn.future and not turn.future.done()]
                room = more and len(line) < OWN_TURNS + TURNS_PER_HELPER * crew.size
                if room and (len(own) < OWN_TURNS or crew.wanted):
                    if more := (item := next(rest, None)) is not None:
                        line.append((item[0], turn := Turn(item[1])))
                        if sum(not it.done() for it in own) < OWN_TURNS:
                            turn.future = pool.submit(work, turn.payload)
                        else:
                            crew.give(turn)
                elif line[0][1].ready():
                    label, turn = line.popleft()
                    yield label, crew.take(turn)
                elif crew.poll():
                    continue
                elif own:
                    began = time.monotonic()
                    wait(own, POLL_SECONDS, FIRST_COMPLETED)
                    crew.note_wait(time.monotonic() - began if more else 0)
                elif away := [turn for _, turn in line if not turn.ready()]:
                    # At the end the newest, which its helper is least likely to have begun.
                    turn = away[0 if more else -1]
                    turn.future = pool.submit(work, turn.payload)
        finally:
            pool.shutdown(cancel_futures=True)
