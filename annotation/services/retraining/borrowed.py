"""What an analyst may read of a frozen label set, which can hold other domains' sentences."""

from collections.abc import Callable
from typing import Any

from annotation.services.retraining import gathering
from mining.access import is_limited
from mining.models import LabelSet
from mining.services import overview

COUNTS = ("positive", "negative", "random")


def readable(user: Any) -> Callable[[str], bool]:
    """A test of a label's source."""
    if not is_limited(user):
        return lambda source: True
    lenders = tuple(gathering.lent(domain, "") for domain in overview.domains_of(user))
    return lambda source: any(
        source.startswith(lender) and gathering.is_own(source.removeprefix(lender))
        for lender in ("", *lenders)
    )


def sources(labels: LabelSet, may_read: Callable[[str], bool]) -> list[dict[str, Any]]:
    """The rest are counted together, so that the counts still add up."""
    shown = [source for source in labels.sources if may_read(source["name"])]
    if hidden := [source for source in labels.sources if source not in shown]:
        counts = {name: sum(source[name] for source in hidden) for name in COUNTS}
        shown.append({"name": "Other domains", **counts})
    return shown
