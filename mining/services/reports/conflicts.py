"""Opposite key points side by side."""

from django.http import QueryDict

from mining.services.figures import Figure
from mining.services.reports.base import Report, Row, figure_row
from mining.services.selections import Selection
from mining.services.summaries import Summary


class Conflicts(Report):
    """The pairs that both views are held on, by how many hold the rarer one."""

    name, label = "conflicts", "Conflicting views"

    def __init__(self, selection: Selection, query: QueryDict) -> None:
        super().__init__(selection, query)
        shares = {it.topic.key: it for it in Summary(self.selection).figures if not it.topic.theme}
        pairs = [[shares[str(pk)] for pk in pair] for pair in self.source.opposites or ()]
        held = [pair for pair in pairs if all(it.reviews for it in pair)]
        self.pairs = sorted(held, key=lambda pair: -min(it.reviews for it in pair))
        self.scale = max((it.high for it in self.quoted()), default=1)

    def tables(self) -> dict[str, list[Row]]:
        numbered = enumerate(self.pairs, 1)
        return {"conflicts": [{"pair": n} | figure_row(it) for n, pair in numbered for it in pair]}

    def quoted(self) -> list[Figure]:
        return [it for pair in self.pairs for it in pair]
