from mining.models.analyses import (
    AnalysedReview,
    Analysis,
    Arrival,
    BusinessSummary,
    Match,
    Salience,
)
from mining.models.bundles import Bundle, VectorShard
from mining.models.domains import Business, Domain
from mining.models.imports import Holding, Import, Upload
from mining.models.jobs import Job
from mining.models.key_points import KeyPoint, KeyPointSet, SetEntry, Wording
from mining.models.overrides import Override
from mining.models.reports import Opposites, SharedLink
from mining.models.reviews import Review, Sentence
from mining.models.shards import Call, Shard
from mining.models.versions import LabelSet, ModelVersion

__all__ = [
    "AnalysedReview",
    "Analysis",
    "Arrival",
    "Bundle",
    "Business",
    "BusinessSummary",
    "Call",
    "Domain",
    "Holding",
    "Import",
    "Job",
    "KeyPoint",
    "KeyPointSet",
    "LabelSet",
    "Match",
    "ModelVersion",
    "Opposites",
    "Override",
    "Review",
    "Salience",
    "Sentence",
    "SetEntry",
    "Shard",
    "SharedLink",
    "Upload",
    "VectorShard",
    "Wording",
]
