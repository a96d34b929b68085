"""A campaign's labels under one rule, so that no figure mixes rules.

They are worked out again from the stored votes, since an item's own label takes whichever rule
fits its number of judgments, and an analyst may have overruled it.
"""

from collections import Counter

from annotation.crowd import rules
from annotation.models import Campaign, Label

Rule = Label.Rule
RULES = (Rule.PAPER, Rule.MAJORITY, Rule.DAWID_SKENE)


def stored(campaign: Campaign | None) -> list[Label]:
    """Those of randomly drawn items that were judged in the usual way."""
    fit = Label.objects.filter(item__random=True, item__adaptive=False, count__gt=0)
    return list(fit.filter(item__campaign=campaign)) if campaign else []


def under(rule: str, campaign: Campaign | None, labels: list[Label]) -> dict[int, str]:
    """By item. One that the rule does not apply to is left out."""
    if campaign is None:
        return {}
    found = {label.item_id: _value(rule, campaign, label) for label in labels}
    return {item: value for item, value in found.items() if value}


def usable(campaign: Campaign, labels: list[Label]) -> list[str]:
    """The rules that label anything, the default first.

    That is the campaign's own, unless it leaves out most of what has been judged.
    """
    counts = {rule.value: len(under(rule, campaign, labels)) for rule in RULES}
    own = campaign.aggregation if 2 * counts[campaign.aggregation] > len(labels) else Rule.MAJORITY
    return sorted((rule for rule in counts if counts[rule]), key=lambda rule: rule != own)


def _value(rule: str, campaign: Campaign, label: Label) -> str | None:
    if rule == Rule.DAWID_SKENE:
        return label.value if label.rule == rule else None
    shares = rules.shares_of({name: Counter(votes) for name, votes in label.votes.items()})
    if rule == Rule.PAPER:
        if label.count < campaign.definition.judgments:
            return None
        as_printed = campaign.preset == Campaign.Preset.PAPER
        return rules.by_paper(campaign.task, shares, separate_noes=as_printed).value
    value = rules.by_majority(campaign.task, shares).value
    # Under this rule a tie goes to adjudication.
    return label.value if value == rules.UNDECIDED and label.rule == Rule.ADJUDICATED else value
