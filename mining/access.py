"""Who may use a route. A route that states no rule is refused to everyone.

A page states its rule with `@requires(Role.ANALYST)` or `@public`, and an API view with the class
attribute `role = Role.ANALYST`.

Which objects a route may then touch is settled by `mining.services.overview.domains_of` and
`annotation.services.campaigns.of`. Everything else is fetched through its domain or its campaign.
"""

from collections.abc import Callable
from ipaddress import IPv6Address, ip_address
from typing import TYPE_CHECKING, Final, Literal, TypeVar

from django.db import models
from rest_framework.permissions import BasePermission

if TYPE_CHECKING:
    from django.http import HttpRequest
    from rest_framework.request import Request
    from rest_framework.views import APIView


class Role(models.TextChoices):
    """Each role may do all that those before it may."""

    ANNOTATOR = "annotator"
    ANALYST = "analyst"
    ADMIN = "admin"


PUBLIC: Final = "public"
Rule = Role | Literal["public"]
View = TypeVar("View", bound=Callable[..., object])


def requires(rule: Rule) -> Callable[[View], View]:
    """Open a view, function or class, to this role and those above it."""

    def mark(view: View) -> View:
        view.role = rule  # type: ignore[attr-defined]
        return view

    return mark


def public(view: View) -> View:
    """Open a view to people who have not signed in."""
    return requires(PUBLIC)(view)


def allows(rule: Rule | None, user: object) -> bool:
    if rule == PUBLIC:
        return True
    role = getattr(user, "role", None)
    return rule is not None and role in Role.values[Role.values.index(rule) :]


def is_limited(user: object) -> bool:
    """Whether they see only the domains that an admin has given them."""
    return not allows(Role.ADMIN, user) and bool(getattr(user, "limited", True))


def address_of(request: "HttpRequest") -> str | None:
    """Where a request came from, for rate limits. The web server has read the proxy's headers."""
    try:
        address = ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return None
    if isinstance(address, IPv6Address):
        # One subscriber has a whole /64 to choose from.
        address = address.ipv4_mapped or IPv6Address(int(address) >> 64 << 64)
    return str(address)


class HasRole(BasePermission):
    message = "Your role does not allow this."

    def has_permission(self, request: "Request", view: "APIView") -> bool:
        return allows(getattr(view, "role", None), request.user)
