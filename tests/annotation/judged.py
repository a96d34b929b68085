"""Campaigns of invented items, judged by simulated annotators."""

from importlib.resources import files
from random import Random

from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.crowd.simulation import SimulatedAnnotator
from annotation.models import Item, Judgment, Label
from annotation.services import assignment, campaigns, control, items

GOOD = {"valid": "yes", "sentiment": "positive", "informative": "yes", "multiple_aspects": "no"}
# They differ on two questions. On the other two everyone says the same, so κ is undefined.
BAD = GOOD | {"informative": "no_aspect", "multiple_aspects": "yes"}
YES, NO, FAULTY = ({"match": option} for option in ("yes", "no", "faulty"))
INVENTED = {
    name: files("mining") / f"sample/invented_{name.lower()}.csv"
    for name in ("Hotels", "Restaurants")
}


def upload(text, name="upload.csv"):
    return SimpleUploadedFile(name, text.encode())


def running(task="match", count=3, preset="crowd", **settings):
    campaign = campaigns.create(None, task, preset, **{"name": "Trial"} | settings)
    key_point = "Friendly staff" if task == "match" else ""
    items.add(campaign, [Item(text=f"Sentence {n}", key_point=key_point) for n in range(count)])
    campaigns.move(campaign, "launch")
    return campaign


def own_items(campaign):
    return list(campaign.items.filter(role__in=Item.LABELLED).order_by("position"))


def judge(campaign, name, answers, **fields):
    """One person's answers to the first items, in order."""
    person = campaign.participants.create(source="simulated", external_id=str(name))
    Judgment.objects.bulk_create(
        Judgment(campaign=campaign, item=item, participant=person, answers=given, **fields)
        for item, given in zip(own_items(campaign), answers, strict=False)
    )
    assignment.recount(campaign)
    return person


def simulate(campaign, name, accuracy):
    """Every other item is good. An accuracy of None is a random clicker's."""
    person, random = SimulatedAnnotator(accuracy), Random(name)
    truths = (("good", "bad")[n % 2] for n in range(len(own_items(campaign))))
    said = (person.answer(truth, ("good", "bad"), random) for truth in truths)
    return judge(campaign, name, [GOOD if answer == "good" else BAD for answer in said])


def spammed(honest=11, **settings):
    """A quality campaign whose first annotator clicks at random."""
    campaign = running("quality", 100, **settings)
    spammer = simulate(campaign, "spammer", None)
    for number in range(honest):
        simulate(campaign, number, 0.95)
    return campaign, spammer


def labels_of(campaign):
    control.review(campaign)
    found = Label.objects.filter(item__campaign=campaign).order_by("item__position")
    return list(found.values_list("value", "rule", "count"))
