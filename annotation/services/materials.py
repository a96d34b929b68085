"""What a campaign shows besides its items: consent, checks and the qualification."""

import csv
from importlib.resources import files
from itertools import cycle

from annotation.models import Campaign, Consent, Item
from annotation.services.assignment import locked
from mining.errors import InputError

DEFAULT_CONSENT = """\
You are invited to judge short sentences from customer reviews. Your answers will be used to build \
and test software that summarises reviews. The public wrote the reviews, so some may be rude.

We store your answers, how long each took, and the id or account that you joined with. Answers may \
be shared or published under a random name, never with that id. They are checked for quality.

Taking part is up to you, and you may stop at any time. To have your answers left out afterwards, \
contact whoever invited you."""


def current_consent(campaign: Campaign) -> Consent:
    return campaign.consents.last() or set_consent(campaign, DEFAULT_CONSENT)


def set_consent(campaign: Campaign, text: str) -> Consent:
    """Add a version, unless the text is that of the latest."""
    text = text.replace("\r\n", "\n").strip()
    if not text:
        raise InputError("The consent page cannot be empty.")
    with locked(campaign.pk):
        latest = campaign.consents.last()
        if latest and latest.text == text:
            return latest
        return campaign.consents.create(text=text, version=latest.version + 1 if latest else 1)


def add_default_items(campaign: Campaign) -> None:
    """Add the shipped check and qualification items, which are invented and model-written.

    They suit any kind of business and borrow the campaign's categories so as not to stand out,
    so call this once its own items are in.
    """
    own = campaign.items.filter(role__in=Item.LABELLED)
    categories = cycle(sorted(own.values_list("category", flat=True).distinct()) or [""])
    shipped = files("annotation.crowd").joinpath("known_items.csv").read_text("utf-8")
    Item.objects.bulk_create(
        Item(
            campaign=campaign,
            role=row["role"],
            text=row["text"],
            key_point=row["key_point"],
            category=next(categories),
            expected=dict(pair.split("=") for pair in row["expected"].split()),
            explanation=row["explanation"],
            random=False,
            model_written=True,
        )
        for row in csv.DictReader(shipped.splitlines())
        if row["task"] == campaign.task
    )
