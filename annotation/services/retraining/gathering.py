"""The labels that may train a domain's model, one for each sentence or pair."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import QuerySet

from annotation.crowd.tasks import MATCH, QUALITY
from annotation.models import Configuration, Label
from annotation.services import analyst_labels
from annotation.services.analyst_labels import Source
from mining.kpa.folds import Labelled
from mining.models import Domain, ModelVersion
from mining.services.retraining.frozen import Key, Labels

Part = ModelVersion.Part

_POSITIVE = (Label.Value.GOOD, Label.Value.CORRECT)
_ANALYSTS = {
    Source.APPROVAL: "Approved in the editor",
    Source.DROP: "Dropped in the editor",
    Source.OVERRIDE: "Corrected matches",
}


def gather(domain: Domain, part: str, borrowed: Iterable[Domain] = ()) -> Labels:
    """Its own labels, and those of the `borrowed` domains that are no sandbox.

    Of two labels for the same words, the domain's own wins, then an analyst's, then the newer.
    """
    found: dict[Key, Labelled] = {}
    for lender in lenders(domain, borrowed):
        for key, row in _own(lender, part).items():
            # Another domain's pairs are no sample of this one's matches.
            draws = 0 if part == Part.MATCH else row.draws
            found[key] = row._replace(source=lent(lender, row.source), draws=draws)
    return Labels(list((found | _own(domain, part)).values()))


def lent(lender: Domain, source: str) -> str:
    return f"{lender}: {source}"


def is_own(source: str) -> bool:
    """Whether it is the name of a source that was not `lent`."""
    return source in _ANALYSTS.values() or source.startswith(("Campaign “", "Sandbox campaign “"))


def lenders(domain: Domain, borrowed: Iterable[Domain]) -> list[Domain]:
    others = {other for other in borrowed if other != domain and not other.sandbox}
    return sorted(others, key=lambda other: other.pk)


def crowd_labels(domain: Domain, part: str) -> QuerySet[Label]:
    """The decided ones, oldest first."""
    task = MATCH if part == Part.MATCH else QUALITY
    found = Label.objects.filter(item__domain=domain, item__campaign__task=task.name)
    if not domain.sandbox:
        found = found.filter(item__campaign__sandbox=False)
    return found.exclude(value=Label.Value.UNDECIDED).order_by("item")


def drawn_for(draw: dict[str, Any]) -> int | str | None:
    """The key point set or evaluated configuration behind a draw, if a summary could have made it.

    KPA's could not: it matches across polarities, to each business's own sentences.
    """
    configuration = draw.get("configuration")
    if configuration == Configuration.Name.KPA:
        return None
    return configuration or draw.get("key_point_set")


def times_drawn(draws: list[dict[str, Any]]) -> int:
    """Several sets meet the same sentences, so a pair that they share counts for only one."""
    by_set = Counter(filter(None, map(drawn_for, draws)))
    return max(by_set.values(), default=0)


def _own(domain: Domain, part: str) -> dict[Key, Labelled]:
    matching = part == Part.MATCH
    found: dict[Key, Labelled] = {}
    for row in _from_campaigns(domain, part):
        earlier = found.get(row.key)
        draws = row.draws + (earlier.draws if earlier else 0)
        found[row.key] = row._replace(draws=draws if matching else min(draws, 1))
    for row in _from_analysts(domain, matching):
        earlier = found.get(row.key)
        # Analysts correct what looks wrong, so letting them into a sample of pairs would skew it.
        if not (earlier and earlier.draws and (matching or earlier.positive == row.positive)):
            found[row.key] = row
    return {key: row for key, row in found.items() if key[0]}


def _from_campaigns(domain: Domain, part: str) -> Iterator[Labelled]:
    names = ("text", "key_point", "random", "draws", "campaign__name", "campaign__sandbox")
    columns = (f"item__{name}" for name in (*names, "campaign__quality_evaluation"))
    rows = crowd_labels(domain, part).values_list("value", *columns)
    for value, text, key_point, random, draws, campaign, sandbox, evaluation in rows.iterator():
        source = f"{'Sandbox campaign' if sandbox else 'Campaign'} “{campaign}”"
        # An evaluation's quality items are mined key points, and no sample of candidates.
        times = times_drawn(draws) if part == Part.MATCH else int(evaluation is None)
        yield Labelled(text, key_point, value in _POSITIVE, source, times if random else 0)


def _from_analysts(domain: Domain, matching: bool) -> Iterator[Labelled]:
    for it in analyst_labels.labels(domain):
        if bool(it.sentence) == matching and (domain.sandbox or not it.sandbox):
            texts = (it.sentence, it.key_point) if matching else (it.key_point, "")
            yield Labelled(*texts, it.positive, _ANALYSTS[it.source], draws=0)
