import re
from collections.abc import Callable
from typing import Any

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from kpa_server.intake.bodies import allowance
from mining.errors import InputError
from mining.formats import limits, values

_LARGE_NUMBER = re.compile(r"=-?\d{10,}(&|$)")
_CAUSES: dict[type[Exception], str] = {
    RequestDataTooBig: f"Without files, a request may hold {limits.in_words(limits.BODY_BYTES)}.",
    TooManyFieldsSent: f"A request may hold {limits.FIELDS:,} values. Send fewer at a time.",
    TooManyFilesSent: f"An upload may hold {limits.FILES} files. Send fewer at a time.",
}


class IntakeMiddleware(MiddlewareMixin):
    """Refuses what is too large, and values that no database or view could take."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if len(request.META.get("QUERY_STRING", "")) > limits.QUERY_CHARACTERS:
            cause = f"The address has more than {limits.QUERY_CHARACTERS:,} characters. Shorten it."
            return _refused(request, cause, 414)
        length = int(request.META.get("CONTENT_LENGTH") or 0)
        if length > limits.BODY_BYTES:
            allowed = allowance(request.path_info, request.META)
            if length > allowed.most:
                return _refused(request, allowed.refusal, 413)
        return None

    def process_view(
        self, request: HttpRequest, _: Callable[..., Any], __: Any, kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        try:
            values.check(kwargs)
        except InputError:
            raise Http404 from None
        try:
            values.check(dict(request.GET.lists()))
            # The API's parsers check its bodies.
            if not _is_api(request):
                values.check(dict(request.POST.lists()))
        except InputError as error:
            return _refused(request, str(error), 400)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """Django's fields and admin pass any digits on, and digits can also be a name."""
        if isinstance(error, OverflowError) and not _is_api(request):
            sent = f"{request.GET.urlencode()}&{request.POST.urlencode()}"
            if _LARGE_NUMBER.search(sent):
                return _refused(request, "A number in this request is too large.", 400)
        return None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _refused(request, _CAUSES.get(type(exception), ""), 400)


def _refused(request: HttpRequest, cause: str, status: int) -> HttpResponse:
    if _is_api(request):
        return JsonResponse({"detail": cause or "This request could not be read."}, status=status)
    return HttpResponse(render_to_string("400.html", {"cause": cause}), status=status)


def _is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")
