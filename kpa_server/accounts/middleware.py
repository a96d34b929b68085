from collections.abc import Callable
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, resolve_url
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from mining.access import HasRole, Role, Rule, allows

View = Callable[..., Any]


def rule_of(view: View, app_names: list[str]) -> Rule | None:
    if "admin" in app_names:
        return Role.ADMIN
    view_class = getattr(view, "cls", None) or getattr(view, "view_class", None)
    return getattr(view, "role", None) or getattr(view_class, "role", None)


def guards_itself(view: View) -> bool:
    """Whether it is an API view that checks its rule itself, once it has read the token."""
    overrides = getattr(view, "initkwargs", {})
    default = getattr(getattr(view, "cls", None), "permission_classes", ())
    return HasRole in overrides.get("permission_classes", default)


class AccessMiddleware(MiddlewareMixin):
    """Enforces the rules of `mining.access`, and refuses a route that states none."""

    def process_view(self, request: HttpRequest, view: View, *_: object) -> HttpResponse | None:
        if "\0" in request.path_info:
            # It names nothing, and PostgreSQL refuses even to look it up.
            raise Http404
        rule = rule_of(view, request.resolver_match.app_names if request.resolver_match else [])
        if rule is None:
            raise PermissionDenied("This route states no access rule.")
        if guards_itself(view) or allows(rule, request.user):
            return None
        if not request.user.is_authenticated:
            if request.headers.get("HX-Request"):
                # htmx would follow a redirect and put the sign-in page inside the current one.
                return HttpResponseClientRedirect(resolve_url("login"))
            return redirect_to_login(request.get_full_path())
        if request.path_info == "/":
            return redirect("work")
        raise PermissionDenied
