"""How much one request may bring."""

from mining.formats import limits as _limits

DATA_UPLOAD_MAX_MEMORY_SIZE = _limits.BODY_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = _limits.FIELDS
DATA_UPLOAD_MAX_NUMBER_FILES = _limits.FILES

# The views to which an analyst may send more, as files: by the route's name, or else by their own.
UPLOAD_VIEWS = {
    "import-new": _limits.UPLOAD_BYTES,
    "mining.api.imports.ImportList": _limits.UPLOAD_BYTES,
    "analysis-new": _limits.TABLE_UPLOAD_BYTES,
    "editor": _limits.TABLE_UPLOAD_BYTES,
    "campaign-new": _limits.TABLE_UPLOAD_BYTES,
    "campaign-extend": _limits.TABLE_UPLOAD_BYTES,
    "campaign-import": _limits.TABLE_UPLOAD_BYTES,
    "annotation.api.editor.drafts.DraftList": _limits.TABLE_UPLOAD_BYTES,
    "annotation.api.campaigns.views.CampaignList": _limits.TABLE_UPLOAD_BYTES,
    "annotation.api.campaigns.views.CampaignExtend": _limits.TABLE_UPLOAD_BYTES,
    "annotation.api.campaigns.views.JudgmentImport": _limits.TABLE_UPLOAD_BYTES,
}
