"""The answer to a request that the server could not carry out."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from mining.services import outages

_OUTAGES = {
    outages.DISK_FULL: (507, "The disk is full"),
    outages.DATABASE_AWAY: (503, "Briefly unavailable"),
    outages.STORAGE_AWAY: (503, "Briefly unavailable"),
}
_FAULT = (
    "The fault is on the server. Try again in a moment; if it stays, the server’s log has the "
    "details."
)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the error. It asks nothing of the database."""
    detail = outages.explain(sys.exception()) or _FAULT
    status, title = _OUTAGES.get(detail, (500, "Something went wrong"))
    headers = {"Retry-After": "5"} if status == 503 else {}
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=status, headers=headers)
    page = render_to_string("500.html", {"title": title, "detail": detail})
    return HttpResponse(page, status=status, headers=headers)
