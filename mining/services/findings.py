"""Statements that are not in the set, such as a business's local key points, and their shares."""

from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from django.conf import settings
from django.http import Http404
from django.utils.module_loading import import_string

from mining.errors import InputError
from mining.services.figures import Figure
from mining.services.filters import Filters
from mining.services.quotes import Quotes
from mining.services.selections import Selection, Topic


@dataclass(frozen=True)
class LocalTopic(Topic):
    """It has no id, so an address names it by its text."""

    side: str = ""

    @cached_property
    def polarity(self) -> str:
        return self.side

    @cached_property
    def query(self) -> str:
        return urlencode({"statement": self.text})


@dataclass(frozen=True)
class Finding:
    """A statement among some reviews. It reads as a `Figure` does."""

    text: str
    polarity: str
    base: int
    low: float
    high: float
    quotes: Quotes
    """One for each review that makes it, the best match first."""

    @property
    def reviews(self) -> int:
        return len(self.quotes)

    @property
    def share(self) -> float:
        return self.reviews / self.base if self.base else 0.0

    def as_local(self, filters: Filters) -> Figure:
        topic = LocalTopic(self.text, (), side=self.polarity)
        return Figure(topic, filters, self.reviews, self.base, self.low, self.high)


def local(selection: Selection) -> list[Finding]:
    """Of the selection's one business. Raises `InputError` if no worker can mine them now."""
    if len(selection.filters.businesses) != 1:
        raise InputError("Local key points are those of one business. Give one “business”.")
    found: list[Finding] = import_string(settings.LOCAL_KEY_POINTS)(selection)
    return found


def one_local(selection: Selection, text: str) -> Finding:
    for found in local(selection):
        if found.text == text:
            return found
    raise Http404("That is no longer one of this business's own key points.")
