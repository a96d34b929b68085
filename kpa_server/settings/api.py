"""The REST API and its schema."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "kpa_server.api.defaults.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["mining.access.HasRole"],
    "DEFAULT_PARSER_CLASSES": [
        "mining.api.parsers.JSONParser",
        "mining.api.parsers.FormParser",
        "mining.api.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "kpa_server.api.defaults.Pagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "kpa_server.api.views.handle_exception",
    "PAGE_SIZE": 50,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "kpa API",
    "DESCRIPTION": (
        "[Back to kpa](/)\n\n"
        "Key Point Analysis of business reviews. [Create a token](/accounts/tokens/) and send it "
        "as `Authorization: Bearer TOKEN`. Lists come in pages of up to 500, by `page` and "
        "`page_size`."
    ),
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "ENUM_NAME_OVERRIDES": {
        "ParticipantStatusEnum": "annotation.models.Participant.Status",
        "CampaignPresetEnum": "annotation.models.Campaign.Preset",
    },
}
