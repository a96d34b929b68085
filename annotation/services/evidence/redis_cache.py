"""The answers cache on the Redis that is also the broker.

It holds JSON, not pickles, so that whoever can write to Redis cannot run code here.
"""

import json
from dataclasses import is_dataclass
from typing import Any

import numpy as np
from django.core.cache.backends.redis import RedisCache
from kombu.exceptions import OperationalError as BrokerError
from redis import RedisError

from annotation.services.evidence import answers
from annotation.services.evidence.asking import Question, Unavailable
from mining.services.key_points import Point

_RECORDS = [it for it in vars(answers).values() if isinstance(it, type) and is_dataclass(it)]
_TYPES: dict[str, Any] = {it.__name__: it for it in (*_RECORDS, Question, Point, Unavailable)}
_TYPES |= {"tuple": lambda *items: items, "dict": lambda *pairs: dict(pairs)}


class Json:
    """Each object is `{the name of its type: the arguments that make it}`."""

    def dumps(self, value: object) -> bytes:
        return json.dumps(_plain(value)).encode()

    def loads(self, data: bytes) -> object:
        return json.loads(data, object_pairs_hook=lambda it: _TYPES[it[0][0]](*it[0][1]))


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return [_plain(it) for it in value]
    if isinstance(value, dict):
        parts = [list(pair) for pair in value.items()]
    elif isinstance(value, Unavailable):
        parts = list(value.args)
    else:
        parts = list(value if isinstance(value, tuple) else vars(value).values())
    return {type(value).__name__: _plain(parts)}


def _as_broker(method: Any) -> Any:
    """An outage of this cache is one of the broker, and callers expect the broker's error."""

    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return method(*args, **kwargs)
        except RedisError as error:
            raise BrokerError(str(error)) from error

    return call


class Cache(RedisCache):
    add = _as_broker(RedisCache.add)
    delete = _as_broker(RedisCache.delete)
    get = _as_broker(RedisCache.get)
    has_key = _as_broker(RedisCache.has_key)
    set = _as_broker(RedisCache.set)

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        limits = {"socket_connect_timeout": 2, "socket_timeout": 5}
        super().__init__(server, params | {"OPTIONS": {"serializer": Json, **limits}})

    def clear(self) -> None:
        """Django's own would empty the whole database, and the broker with it."""
        client = self._cache.get_client(write=True)
        for key in client.scan_iter(self.make_key("*")):
            client.delete(key)
