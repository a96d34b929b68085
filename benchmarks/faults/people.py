"""Simulated people who keep working through outages, and remember what they were promised."""

import json
import time
from collections import Counter
from collections.abc import Callable
from http.client import HTTPException
from itertools import count
from random import Random
from threading import Event
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.labelling import choose
from tests.annotators import HttpAnnotator

PATIENCE_SECONDS = 180
_direct = build_opener(ProxyHandler({}))

refusals: Counter[int] = Counter()
"""The server errors that were met, by status."""


def persistently(send: Callable[[], Any]) -> Any:
    """Send again until the server answers, as the labelling screen does."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return send()
        except (OSError, HTTPException) as error:
            if isinstance(error, HTTPError):
                if error.code < 500:
                    raise
                refusals[error.code] += 1
            if time.monotonic() > deadline:
                raise
            time.sleep(1)


def call(url: str, body: Any = None, **headers: str) -> Any:
    if isinstance(body, dict):
        body = json.dumps(body).encode()
    request = Request(url, body, {"Content-Type": "application/json"} | headers)  # noqa: S310

    def send() -> Any:
        with _direct.open(request, timeout=60) as answer:
            return json.load(answer)

    return persistently(send)


class Annotator(HttpAnnotator):
    """Thinks for about a second an item."""

    def __init__(self, url: str, campaign_key: str) -> None:
        self.url = url
        self.acknowledged: dict[int, dict[str, str]] = {}
        self.waits: list[tuple[float, float]] = []
        """When each answer was sent, and how long it took."""
        super().__init__(url, campaign_key)

    def begin(self) -> None:
        persistently(super().begin)

    def post(self, path: str, body: dict[str, Any]) -> Any:
        return call(self.url + path, body)

    def work(self, over: Event) -> None:
        random = Random(self.api)
        while not over.wait(random.uniform(0.5, 1.5)):
            if self.standing["stage"] == "ended":
                self.begin()
            elif not self.standing["items"]:
                self.resume()
            else:
                item, began = self.standing["items"][0], time.monotonic()
                self.answer(choose)
                self.waits.append((began, time.monotonic() - began))
                self.acknowledged[item["id"]] = choose(item)


class Analyst:
    """Works on one domain through the API."""

    def __init__(self, url: str, token: str, slug: str) -> None:
        self._base, self._token = f"{url}/api/v1/domains/{slug}/", token
        self.jobs: set[int] = set()
        self.edits: list[str] = []
        self.summaries: list[dict[str, Any]] = []

    def api(self, path: str, body: Any = None, **headers: str) -> Any:
        return call(self._base + path, body, Authorization=f"Bearer {self._token}", **headers)

    def upload(self, name: str, content: bytes, *, analyse: bool = True) -> int:
        """Returns the import's job."""
        edge = b"--kpa-benchmark-boundary"
        parts = {
            'name="confirm"': b"true",
            'name="analyse"': str(analyse).encode(),
            f'name="files"; filename="{name}"': content,
        }
        body = b"".join(
            b"%s\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n" % (edge, about.encode(), it)
            for about, it in parts.items()
        )
        kind = {"Content-Type": f"multipart/form-data; boundary={edge[2:].decode()}"}
        return self.api("imports/", body + edge + b"--\r\n", **kind)["job"]

    def active_jobs(self) -> list[dict[str, Any]]:
        latest = self.api("jobs/?page_size=5")["results"]
        return [job for job in latest if job["status"] in ("queued", "running")]

    def keep_busy(self, start: Callable[[int], int], over: Event) -> None:
        """Start a job whenever there is none, and read the summary all the while."""
        turns = count(1)
        while not over.wait(0.5):
            self.summaries.append(self.api("summary/"))
            if not self.active_jobs():
                self.jobs.add(start(next(turns)))

    def edit(self, draft: dict[str, Any], over: Event) -> None:
        path = f"drafts/{draft['id']}/"
        while not over.wait(0.5):
            text = f"This is wording number {len(self.edits)}."
            edit = {"action": "rephrase", "ids": [draft["entries"][0]["id"]], "text": text}
            try:
                draft = self.api(f"{path}edits/", edit | {"revision": draft["revision"]})
            except HTTPError as error:
                # It was saved the first time, and only the reply was lost.
                if error.code != 409:
                    raise
                draft = self.api(path)
            self.edits.append(text)
