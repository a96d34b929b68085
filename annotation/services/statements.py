"""The share and sentences of statements that are not in the set: asked ones, and local ones."""

from dataclasses import replace
from typing import Any

import numpy as np
from django.db import transaction
from django.http import Http404

from annotation.models import Draft
from annotation.services import evidence
from annotation.services.editor import commands, drafts, editing
from annotation.services.evidence.answers import Mentions
from mining.errors import InputError
from mining.formats.key_points import MAX_CHARACTERS, checked
from mining.kpa import proportions
from mining.kpa.ledger import Column
from mining.kpa.wording import normalised
from mining.models import Domain, Match, Sentence
from mining.services import selections
from mining.services.findings import Finding
from mining.services.paging import Paged
from mining.services.quotes import Quote
from mining.services.selections import Selection


def ask(selection: Selection, text: str, polarity: str = "") -> Finding:
    if not normalised(text) or len(text) > MAX_CHARACTERS:
        raise InputError(
            f"Write a statement of up to {MAX_CHARACTERS} characters, such as “The room was noisy”."
        )
    text, _ = checked([(text, polarity or "positive")])[0]
    return _counted(evidence.mentions(selection.source.analysis.domain, text, polarity), selection)


def of_business(selection: Selection, business: int) -> Selection:
    if business not in selection.source.places:
        raise Http404("This domain has no such business.")
    return selection.under(replace(selection.filters, businesses=(business,)))


def local(selection: Selection) -> list[Finding]:
    """Of the selection's one business: mined from all its reviews, and counted in those chosen."""
    (business,) = selection.filters.businesses
    mined = evidence.local(selection.source.analysis.domain, business)
    return sorted((_counted(it, selection) for it in mined), key=lambda it: -it.reviews)


@transaction.atomic
def promote(domain: Domain, user: Any, text: str, polarity: str) -> Draft:
    """Add it to the open draft, or to a new draft of the published set."""
    published = selections.current_analysis(domain).key_point_set
    draft = drafts.current(domain) or drafts.start(domain, user, published)
    editing.apply(
        draft, user, commands.Command("add", text=text, polarity=polarity), draft.revision
    )
    return draft


def _counted(found: Mentions, selection: Selection) -> Finding:
    owners = np.array(found.reviews, np.int64)
    chosen = owners[np.isin(owners, selection.ledger.reviews["id"][selection.counted])]
    reviews = chosen[np.sort(np.unique(chosen, return_index=True)[1])]

    def load(shown: Column) -> list[Quote]:
        places = np.flatnonzero(np.isin(owners, shown))
        scores = {found.sentences[place]: found.scores[place] for place in places}
        quotes: dict[int, Quote] = {}
        stored = Sentence.objects.filter(pk__in=scores).select_related("review__business")
        for it in stored.order_by("start"):
            quote = quotes.setdefault(it.review_id, Quote(it.review, []))
            quote.matches.append(Match(sentence=it, polarity=found.polarity, score=scores[it.pk]))
        return [quotes[pk] for pk in shown.tolist()]

    base = selection.base.reviews
    low, high = map(float, proportions.interval(len(reviews), base))
    return Finding(found.text, found.polarity, base, low, high, Paged(reviews, load))
