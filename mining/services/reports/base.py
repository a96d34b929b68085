"""What every report has. Its page, its files, its shared link and the API all read one object."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

from django.http import QueryDict

from mining.kpa.polarity import OPINIONS
from mining.services import quotes
from mining.services.figures import Figure
from mining.services.selections import Base, Selection, Topic

Row = dict[str, Any]


class Report(ABC):
    name: ClassVar[str]
    label: ClassVar[str]
    options: ClassVar[tuple[str, ...]] = ()
    """What it reads from the query string, besides the filters."""

    def __init__(self, selection: Selection, query: QueryDict) -> None:
        self.selection, self.source = selection.comparable(), selection.source
        self.asked, self.query = selection.filters, query

    @property
    def title(self) -> str:
        return f"{self.label}: {self.selection.subject}"

    @property
    def bases(self) -> list[tuple[str, Base]]:
        """What each of its shares is out of."""
        return [(self.selection.subject, self.selection.base)]

    @property
    def listed(self) -> Any:
        """Its rows, if they are too many for one page."""
        return ()

    @abstractmethod
    def tables(self) -> dict[str, list[Row]]:
        """Everything on its page."""

    @abstractmethod
    def quoted(self) -> Sequence[Figure]:
        """The shares whose best sentences go in a file, which can link to no others."""

    def examples(self, shares: Sequence[Figure], each: int) -> list[list[str]]:
        """The best sentences of each of these."""
        own = {it.filters: self.selection.under(it.filters) for it in shares}
        return quotes.examples([(own[it.filters], it.topic) for it in shares], each)

    @cached_property
    def topic(self) -> Topic | None:
        return self.source.asked_topic(self.query)


def by_polarity(items: Sequence[Any]) -> dict[str, list[Any]]:
    """Anything with a `topic`, as the two columns of a page."""
    return {side.word: [it for it in items if it.topic.polarity == side.word] for side in OPINIONS}


def topic_row(topic: Topic) -> Row:
    return {
        "key_point": topic.text,
        "key_point_ids": topic.key,
        "polarity": topic.polarity,
        "theme": topic.theme,
    }


def figure_row(figure: Figure, **more: Any) -> Row:
    shares = {"percent": figure.share, "low": figure.low, "high": figure.high}
    return {
        **topic_row(figure.topic),
        "reviews": figure.reviews,
        "base": figure.base,
        **{name: percent(it) if figure.base else None for name, it in shares.items()},
        **more,
        "sentences": figure.query,
    }


def percent(share: float) -> float:
    return round(100 * share, 4)
