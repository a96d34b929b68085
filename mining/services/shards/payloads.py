"""What a task takes and gives, and its form as a file. No pickle is written or read."""

import json
from collections.abc import Callable
from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np
from django.utils.module_loading import import_string

from mining.services import files

if TYPE_CHECKING:
    from mining.neural.bundle import Models

Payload = dict[str, Any]
"""Arrays, and lists of texts."""
Work = Callable[[Payload], Payload]

# Each takes the models and the task's params, and returns its `Work`, which must not query.
TASKS = {"encode": "mining.services.vectors.encoding", "match": "mining.services.match.scoring"}


def work_of(task: str, models: "Models", params: dict[str, Any]) -> Work:
    work: Work = import_string(TASKS[task])(models, **params)
    return work


def write(name: str, payload: Payload) -> None:
    lists = {key: it for key, it in payload.items() if isinstance(it, list)}
    arrays: dict[str, Any] = {key: it for key, it in payload.items() if key not in lists}
    arrays["lists"] = np.frombuffer(json.dumps(lists).encode(), np.uint8)
    buffer = BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    files.write(name, buffer.getvalue())


def read(name: str) -> Payload:
    with files.opened(name) as file, np.load(file, allow_pickle=False) as stored:
        arrays = dict(stored)
    lists: Payload = json.loads(arrays.pop("lists").tobytes())
    return arrays | lists
