"""What the real matcher says of any list of key points, for the editor.

Each call asks the `interactive` worker and waits, so make it outside a transaction, after the edit
is saved, and from a request of its own. Counts are exact, never sampled, and overrides are in them.
Under `thorough`, a wording that is not published is matched by the vectors alone.
Answers are cached. Each call may raise `Unavailable`, whose message is for the user: show it, and
let the editing go on.
"""

from collections.abc import Sequence
from typing import cast

from annotation.services.evidence.answers import Difference, Effect, Evidence, Mentions, Proposals
from annotation.services.evidence.asking import Unavailable, ask, prepare
from mining.models import Domain
from mining.services.key_points import Point

__all__ = [
    "Point",
    "Unavailable",
    "differences",
    "effect",
    "evidence",
    "local",
    "mentions",
    "prepare",
    "proposals",
]


def evidence(domain: Domain, points: Sequence[Point]) -> Evidence:
    """Each key point's share, spread and matches, and the coverage, were these published."""
    return cast("Evidence", ask("evidence", domain, points))


def effect(domain: Domain, before: Sequence[Point], after: Sequence[Point]) -> Effect:
    """What an edit, or any number of them, changes. It includes the evidence for `after`."""
    return cast("Effect", ask("effect", domain, before, after))


def proposals(domain: Domain, points: Sequence[Point], dropped: Sequence[Point] = ()) -> Proposals:
    """The work that is left. Nothing like a `dropped` key point is proposed as an addition."""
    return cast("Proposals", ask("proposals", domain, points, dropped))


def differences(
    domain: Domain, mined: Sequence[Point], curated: Sequence[Point], retired: Sequence[Point]
) -> list[Difference]:
    """Each of `mined`, against the curated key points and all wordings dropped or replaced.

    A retired wording counts as present if its id is, or was merged into, one of `curated`.
    """
    return cast("list[Difference]", ask("differences", domain, mined, curated, retired))


def mentions(domain: Domain, text: str, polarity: str = "") -> Mentions:
    """The sentences that make a statement. Without a polarity, its wording decides."""
    return cast("Mentions", ask("mentions", domain, [Point(0, text, polarity)]))


def local(domain: Domain, business: int) -> list[Mentions]:
    """The key points of a business's own that the published ones miss."""
    return cast("list[Mentions]", ask("local", domain, business=business))
