from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.defaults import page_not_found
from drf_spectacular.views import SpectacularAPIView
from rest_framework.exceptions import ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from mining.access import HasRole, Role, requires
from mining.errors import ConflictError, InputError, StorageError


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    """Answer an InputError with 400, or 409 for a conflict, and its message as the `detail`."""
    if isinstance(error, StorageError):
        # The handler for server errors answers it.
        return None
    if isinstance(error, ConflictError):
        return Response({"detail": str(error)}, status=409)
    if isinstance(error, InputError):
        error = ParseError(str(error))
    return exception_handler(error, context)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """A script that mistypes an address can still parse the answer."""
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": "There is no such endpoint. See /api/v1/docs/."}, status=404)
    return page_not_found(request, exception)


class Schema(SpectacularAPIView):
    permission_classes = (HasRole,)
    role = Role.ANALYST


@requires(Role.ANALYST)
def docs(request: HttpRequest) -> HttpResponse:
    # drf-spectacular's own page has inline script and style, which our policy forbids.
    return render(request, "api/docs.html")
