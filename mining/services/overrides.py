"""Analysts' marks on matches. They lie over the model's choice, which comes back on undo."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from mining.errors import InputError
from mining.models import Analysis, Domain, Match, Override, Sentence, Wording
from mining.services import key_points, recount
from mining.services.bulk import batched
from mining.services.key_points import Point

SENTENCES_AT_ONCE = 500


class Decision(NamedTuple):
    key_point: int | None
    override: Override | None


class Rulings:
    """What some marks say under one list of key points. Previews and counts both ask here."""

    def __init__(self, marks: QuerySet[Override], points: Sequence[Point]) -> None:
        self.heirs = heirs(points)
        self.by_sentence: dict[int, list[Override]] = defaultdict(list)
        for it in marks.filter(undone=None).order_by("pk"):
            self.by_sentence[it.sentence_id].append(it)

    def decide(self, sentence: int, polarity: str, predicted: int | None) -> Decision:
        """The key point last marked right, else the model's, unless that one is marked wrong.

        A mark rests while its key point is dropped or has the other polarity. One inherited in a
        merge yields to one made on the key point itself.
        """
        standing: dict[int, Override] = {}
        marks = self.by_sentence.get(sentence, ())
        own = {it.key_point_id for it in marks}
        for it in marks:
            heir = self.heirs.get(it.key_point_id)
            if (
                heir
                and heir.polarity == polarity
                and (heir.id == it.key_point_id or heir.id not in own)
            ):
                standing[heir.id] = it
        if right := [(it.pk, key_point) for key_point, it in standing.items() if it.correct]:
            _, key_point = max(right)
            return Decision(key_point, standing[key_point])
        if predicted in standing:
            return Decision(None, standing[predicted])
        return Decision(predicted, None)


class Standing(NamedTuple):
    """A mark, and the published key point that it now bears on, if there is one."""

    override: Override
    key_point: Point | None

    @property
    def outdated(self) -> bool:
        return self.key_point is not None and self.key_point.text != self.override.key_point_text


def heirs(points: Sequence[Point]) -> dict[int, Point]:
    """Each key point by its own id, and by those merged into it."""
    return {pk: it for it in points for pk, _ in it.merged} | {it.id: it for it in points}


def standings(domain: Domain, marks: Iterable[Override]) -> list[Standing]:
    published = heirs(key_points.points(domain.analysis.key_point_set)) if domain.analysis else {}
    return [Standing(it, published.get(it.key_point_id)) for it in marks]


def listed(domain: Domain, only_outdated: bool = False) -> QuerySet[Override]:
    """The marks that have not been undone, newest first."""
    marks = domain.overrides.filter(undone=None).select_related("user").order_by("-pk")
    if not only_outdated:
        return marks
    # Marking a sentence again for today's wording settles the older mark.
    latest = {
        (it.override.sentence_id, it.key_point): it
        for it in standings(domain, reversed(list(marks)))
    }
    return marks.filter(pk__in=[it.override.pk for it in latest.values() if it.outdated])


@transaction.atomic
def mark(
    domain: Domain, sentence_id: int, key_point_id: int, correct: bool, user: Any, text: str = ""
) -> Override:
    """Say that a sentence does or does not make a key point, and count it so at once.

    `text` is the wording that was judged, if that is a draft's and not the published one.
    """
    analysis = recount.locked(domain)
    sentence = Sentence.objects.filter(pk=sentence_id).first()
    found = Match.objects.filter(analysis=analysis, sentence=sentence).first()
    if not analysis or not found:
        raise InputError("That sentence is not among this domain's analysed opinions.")
    if not domain.key_points.filter(pk=key_point_id).exists():
        raise InputError("That key point is not of this domain.")
    if not text:
        published = {it.id: it for it in key_points.points(analysis.key_point_set)}
        if key_point_id not in published:
            raise InputError("That key point is no longer in the summaries. Reload the page.")
        if published[key_point_id].polarity != found.polarity:
            raise InputError(f"The sentence is {found.polarity}. Choose a key point that is too.")
        text = published[key_point_id].text
    said = {"key_point_id": key_point_id, "key_point_text": text, "correct": correct}
    last = Override.objects.filter(sentence=sentence_id, undone=None).order_by("pk").last()
    if last and all(getattr(last, name) == value for name, value in said.items()):
        return last
    created = domain.overrides.create(
        sentence_id=sentence_id, sentence_text=found.sentence.text, user=user, **said
    )
    _lay(analysis, [sentence_id])
    return created


@transaction.atomic
def undo(domain: Domain, override_id: int) -> Override:
    analysis = recount.locked(domain)
    undone = get_object_or_404(domain.overrides, pk=override_id)
    undone.undone = undone.undone or timezone.now()
    undone.save(update_fields=["undone"])
    if analysis:
        _lay(analysis, [undone.sentence_id])
    return undone


def lay_all(analysis: Analysis, reviews: Collection[int] | None = None) -> None:
    """Lay every mark over new matches, in the transaction that then shows them to readers."""
    recount.locked(analysis.domain)
    marks = analysis.domain.overrides.filter(undone=None)
    marked = {
        sentence
        for sentence, review in marks.values_list("sentence", "sentence__review")
        if reviews is None or review in reviews
    }
    for part in batched(marked, SENTENCES_AT_ONCE):
        _lay(analysis, part)


def _lay(analysis: Analysis, sentence_ids: Collection[int]) -> None:
    chosen = analysis.key_point_set
    rulings = Rulings(Override.objects.filter(sentence__in=sentence_ids), key_points.points(chosen))
    in_set = Wording.objects.filter(entries__key_point_set=chosen)
    wording_of: dict[int | None, int] = dict(in_set.values_list("key_point", "pk"))
    key_point_of: dict[int | None, int | None] = {w: pk for pk, w in wording_of.items()}
    reviews = Sentence.objects.filter(pk__in=sentence_ids).values("review")
    # By sentence alone, or SQLite would walk all of the analysis's matches.
    nearby = Match.objects.filter(sentence__review__in=reviews).select_related("sentence")
    matches = [it for it in nearby if it.analysis_id == analysis.pk]
    before = recount.made(matches)
    marked = [it for it in matches if it.sentence_id in sentence_ids]
    for it in marked:
        predicted = it.model_wording_id if it.override_id else it.wording_id
        decision = rulings.decide(it.sentence_id, it.polarity, key_point_of.get(predicted))
        it.wording_id, it.override = wording_of.get(decision.key_point), decision.override
        it.model_wording_id = predicted if decision.override else None
    Match.objects.bulk_update(marked, ["wording", "override", "model_wording"])
    recount.store(analysis, before, recount.made(matches))
