"""The filters of mining.services.filters, for the schema."""

from datetime import date

from drf_spectacular.utils import OpenApiParameter

FILTERS = [
    OpenApiParameter("from", date, description="Reviews dated wholly on or after this day."),
    OpenApiParameter("to", date, description="Reviews dated wholly on or before this day."),
    OpenApiParameter("stars", int, many=True, description="1 to 5, to the nearest star."),
    OpenApiParameter("business", int, many=True, description="Without it, the whole domain."),
    OpenApiParameter(
        "region", many=True, description="`column.NAME=VALUE` does the same for a kept column."
    ),
    OpenApiParameter("not_business", int, many=True),
    OpenApiParameter("not_region", many=True),
    OpenApiParameter("bare", enum=["out"], description="Leave bare verdicts out of the base."),
]
KEY_POINT = OpenApiParameter(
    "key_point", description="An id, or several joined by commas, which count a review once."
)
