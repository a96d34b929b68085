"""Naming the process that logs, and keeping secrets out of what it logs."""

import logging
import re
import sys
from contextlib import suppress
from pathlib import Path

HIDDEN = "[hidden]"
# These quote the addresses that were asked for.
_OF_REQUESTS = ("django.request", "django.security", "waitress")
_ADDRESS = re.compile(r"(?<![\w/])/[^\s'\"?]+")
_SECRETS = [
    re.compile(r"(\bkpa_)[\w-]{40,}"),
    re.compile(r"(://[^\s/:@]*:)[^\s/]+(?=@)"),
    # PostgreSQL quotes the row or statement that it refuses, which may run over several lines.
    re.compile(r"^((?:DETAIL|CONTEXT|LINE \d+): )(?s:.*?)(?=\n\n\S|\Z)", re.MULTILINE),
]


def server_process() -> str | None:
    """This process's name if it is part of a running installation, and not someone's command."""
    match [Path(sys.argv[0]).stem, *sys.argv[1:]]:
        case ["worker", queue]:
            return f"worker-{queue}"
        case [_, "serve", *_]:
            return "web"
        case [_, "worker", *_]:
            return "workers"
        case ["__main__", command, job, *_] if command.startswith("run_"):
            return f"{command.removeprefix('run_')}-{job}"
    return None


class Formatter(logging.Formatter):
    def __init__(self) -> None:
        line = "%(asctime)s %(levelname)s %(who)s[%(process)d] %(name)s: %(message)s"
        super().__init__(line, defaults={"who": server_process() or "kpa"})

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(_brief(record))
        if record.name.startswith(_OF_REQUESTS):
            for address in _ADDRESS.findall(record.getMessage()):
                for key in _keys_in(address):
                    text = text.replace(key, HIDDEN)
        return without_secrets(text)


def _brief(record: logging.LogRecord) -> logging.LogRecord:
    """In an outage every request fails alike, and a traceback for each would bury the cause."""
    # Here, because the settings import this module.
    from mining.services import outages

    error = record.exc_info and record.exc_info[1]
    if not (error and record.name == "django.request" and outages.explain(error)):
        return record
    line = f"{record.getMessage()} ({' '.join(str(error).split())})"
    return logging.makeLogRecord(
        vars(record) | {"msg": line, "args": (), "exc_info": None, "exc_text": None}
    )


def without_secrets(text: str) -> str:
    for secret in _SECRETS:
        text = secret.sub(rf"\1{HIDDEN}", text)
    return text


def _keys_in(address: str) -> list[str]:
    """A route calls the secret part of its address `key` or `token`, or so ends its name."""
    # Here, because the settings import this module.
    from django.urls import Resolver404, resolve

    for path in (address, f"{address}/"):
        with suppress(Resolver404):
            parts = resolve(path).kwargs.items()
            keys = (str(it) for name, it in parts if name.endswith(("key", "token")))
            # A shorter one opens nothing, and hiding it would garble the traceback.
            return [key for key in keys if len(key) >= 8]
    return []
