"""A few items with known answers, feedback on each, and two tries."""

from collections.abc import Mapping
from dataclasses import dataclass

from annotation.crowd.tasks import is_correct
from annotation.models import Batch, Campaign, Item, Participant
from annotation.services.batches import Stage, halt, stage
from mining.errors import InputError

TRIES = 2
MIN_ITEMS_A_TRY = 3


@dataclass(frozen=True)
class Feedback:
    item: Item
    mistakes: list[tuple[str, str, str]]
    """Each as the question, their answer and the right one."""


def items_for(campaign: Campaign, tries_used: int) -> list[Item]:
    """Feedback gives the answers away, so each try has its own items where there are enough."""
    if not campaign.pass_mark:
        return []
    items = list(campaign.items.filter(role=Item.Role.QUALIFICATION, retired=False).order_by("pk"))
    if len(items) < TRIES * MIN_ITEMS_A_TRY:
        return items
    return items[len(items) * tries_used // TRIES : len(items) * (tries_used + 1) // TRIES]


def waive_if_empty(participant: Participant) -> None:
    if not items_for(participant.campaign, 0):
        participant.qualified = True
        participant.save(update_fields=("qualified",))


def attempt(batch: Batch, tries_used: str, answers: object) -> None:
    """Mark one try, given as answers by item id. `tries_used` makes a double submit count once."""
    participant, campaign = batch.participant, batch.campaign
    tries = participant.qualification_tries
    if stage(batch) != Stage.QUALIFICATION or tries_used != str(len(tries)):
        return
    items = {str(item.pk): item for item in items_for(campaign, len(tries))}
    if not items or not isinstance(answers, Mapping) or set(answers) != set(items):
        raise InputError("Please answer each of these practice items.")
    given = {pk: campaign.definition.validate(answers[pk]) for pk in items}
    right = sum(is_correct(given[pk], item.expected) for pk, item in items.items())
    tries.append({"batch": batch.pk, "answers": given})
    if right / len(items) >= campaign.pass_mark:
        participant.qualified = True
    elif len(tries) == TRIES:
        participant.qualified = False
        halt(batch, Batch.Reason.FAILED)
    participant.save(update_fields=("qualified", "qualification_tries"))


def feedback(batch: Batch) -> list[Feedback]:
    """On the latest try, if it was made in this batch."""
    tries = batch.participant.qualification_tries
    if not tries or tries[-1]["batch"] != batch.pk:
        return []
    answers = tries[-1]["answers"]
    return [
        Feedback(
            item,
            [
                (question.text, question.label(given), question.label(right))
                for question in batch.campaign.definition.questions
                for given in [answers[str(item.pk)][question.name]]
                if (right := item.expected.get(question.name, given)) != given
            ],
        )
        for item in batch.campaign.items.filter(pk__in=answers).order_by("pk")
    ]
