"""What the analysis job leaves ready for the reports."""

from mining.kpa import opposites
from mining.kpa.polarity import OPINIONS
from mining.models import Analysis, Opposites
from mining.neural.bundle import Models
from mining.services import key_points, ledgers


def prepare(analysis: Analysis, models: Models) -> None:
    """The web process has no encoder to pair with, and no reader should wait for the ledger."""
    points = key_points.points(analysis.key_point_set)
    positive, negative = ([it for it in points if it.polarity == side.word] for side in OPINIONS)
    vectors = (models.encode([it.text for it in side]).vectors for side in (positive, negative))
    pairs = [(positive[one].id, negative[other].id) for one, other in opposites.pair(*vectors)]
    Opposites.objects.update_or_create(analysis=analysis, defaults={"pairs": pairs})
    ledgers.of(analysis)
