"""Businesses and regions against each other, or against the rest of their domain."""

import re
from dataclasses import replace

from django.http import QueryDict

from mining.errors import InputError
from mining.services.figures import Figure
from mining.services.reports.base import Report, Row
from mining.services.reports.contrasts import Contrast, Side
from mining.services.selections import Base, Selection

MOST_SIDES = 6
REST = "rest"


class Comparison(Report):
    """No review is on two sides: a region leaves out a business that is a side of its own.

    The filters on business and region choose who "the rest" are. Other filters apply to all.
    """

    name, label = "compare", "Compare"
    options = ("side",)

    def __init__(self, selection: Selection, query: QueryDict) -> None:
        super().__init__(selection, query)
        asked = [it for it in dict.fromkeys(query.getlist("side")) if it]
        if len(asked) > MOST_SIDES:
            raise InputError(f"Compare at most {MOST_SIDES} at once. A ranking shows them all.")
        keys = {text: self._read(text) for text in asked if text != REST}
        self._businesses = [key for key in keys.values() if isinstance(key, int)]
        self._regions = [key for key in keys.values() if isinstance(key, str)]
        sides = [self._side(key) for key in keys.values()]
        self.named = {text: side.label for text, side in zip(keys, sides, strict=True)}
        self.with_rest = REST in asked
        if len(sides) == 1 or (sides and self.with_rest):
            sides.append(self._rest())
        self.contrast = Contrast(sides, self.source.topics) if sides else None

    @property
    def title(self) -> str:
        if not self.contrast:
            return "Comparison"
        labels = (side.label for side in self.contrast.sides)
        return " against ".join(labels).replace(" The rest of ", " the rest of ")

    @property
    def reading(self) -> str:
        if not self.contrast or len(self.contrast.sides) > 2:
            return "Each is set against the others together."
        first = self.contrast.sides[0].label
        return f"“More” and “less often” describe {first}." if self.contrast.distinctive else ""

    @property
    def bases(self) -> list[tuple[str, Base]]:
        return self.contrast.bases if self.contrast else []

    def tables(self) -> dict[str, list[Row]]:
        if not self.contrast:
            raise InputError("Choose what to compare: side=business:ID or side=region:NAME.")
        return {"comparison": self.contrast.rows("side")}

    def quoted(self) -> list[Figure]:
        return self.contrast.quoted() if self.contrast else []

    def _read(self, text: str) -> int | str:
        kind, _, name = text.partition(":")
        if kind == "region" and name in self.source.regions:
            return name
        if re.fullmatch("business:[1-9][0-9]{0,18}", text) and int(name) in self.source.places:
            return int(name)
        raise InputError(f"“{text[:100]}” is not a business or a region of this domain.")

    def _side(self, key: int | str) -> Side:
        shared = replace(self.selection.filters, businesses=(), regions=())
        if isinstance(key, int):
            own = replace(shared, businesses=(key,))
            return Side(self.source.name(key), self.selection.under(own))
        inside = [pk for pk in self._businesses if self.source.places[pk].region == key]
        own = replace(shared, regions=(key,), not_businesses=(*shared.not_businesses, *inside))
        return Side(f"The rest of {key}" if inside else key, self.selection.under(own))

    def _rest(self) -> Side:
        shared = self.selection.filters
        own = replace(
            shared,
            not_businesses=(*shared.not_businesses, *self._businesses),
            not_regions=(*shared.not_regions, *self._regions),
        )
        return Side(f"The rest of {self.selection.subject}", self.selection.under(own))
