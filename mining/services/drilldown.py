"""Reading the query string of a number's link: which reviews it asks for."""

from typing import NamedTuple

import numpy as np
from django.http import QueryDict

from mining.services import filters, findings, quotes
from mining.services.quotes import Quotes
from mining.services.selections import Kind, Selection, Topic

_KINDS = {"bare": Kind.BARE, "foreign": Kind.FOREIGN}
SHOWS = ("lacking", "matched", "rated", *_KINDS)


class Evidence(NamedTuple):
    topic: Topic | None
    show: str | None
    quotes: Quotes


def asked(selection: Selection, query: QueryDict) -> Evidence:
    """The reviews that make `key_point` or the local `statement`, or else all in the base.

    `show` names others instead.
    """
    if statement := query.get("statement"):
        found = findings.one_local(selection, statement)
        return Evidence(found.as_local(selection.filters).topic, None, found.quotes)
    topic, show = selection.source.asked_topic(query), filters.option(query, "show", SHOWS)
    if topic and not show:
        return Evidence(topic, None, quotes.making(selection, topic.ids))
    counted, ledger = selection.counted, selection.ledger
    if topic and show == "lacking":
        return Evidence(topic, show, quotes.whole(selection, counted & ~ledger.marked(topic.ids)))
    if show in _KINDS:
        chosen = selection.of_kind(_KINDS[show])
    elif show == "matched":
        chosen = counted & ledger.matched
    elif show == "rated":
        chosen = counted & ~np.isnan(ledger.reviews["stars"])
    else:
        chosen, show = counted, None
    return Evidence(None, show, quotes.whole(selection, chosen))
