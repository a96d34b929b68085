from annotation.models.analyst_labels import Verdict
from annotation.models.campaigns import Campaign, Consent
from annotation.models.drafts import Draft, Edit, EditorEvent
from annotation.models.evaluations import Configuration, Evaluation
from annotation.models.items import Item
from annotation.models.judgments import Judgment, Lease
from annotation.models.labels import Adjudication, Label
from annotation.models.participants import Batch, Entrance, Participant
from annotation.models.quality import Flag, Kappa, StatusChange
from annotation.models.samples import Sample

__all__ = [
    "Adjudication",
    "Batch",
    "Campaign",
    "Configuration",
    "Consent",
    "Draft",
    "Edit",
    "EditorEvent",
    "Entrance",
    "Evaluation",
    "Flag",
    "Item",
    "Judgment",
    "Kappa",
    "Label",
    "Lease",
    "Participant",
    "Sample",
    "StatusChange",
    "Verdict",
]
