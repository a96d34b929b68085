from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from annotation.services.editor import drafts
from mining.access import Role, requires
from mining.errors import InputError
from mining.services import overview

View = Callable[..., HttpResponse]


def of_draft(view: View) -> View:
    """An analyst's view that takes a draft in place of its domain's slug and its id."""

    @requires(Role.ANALYST)
    @wraps(view)
    def found(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
        return view(request, drafts.get(overview.get_domain(request.user, slug), pk))

    return found


def button(back: str) -> Callable[[View], View]:
    """A view that only acts. If it is refused, the domain's page `back` says why."""

    def wrap(view: View) -> View:
        @requires(Role.ANALYST)
        @require_POST
        @wraps(view)
        def pressed(request: HttpRequest, slug: str, **place: int) -> HttpResponse:
            try:
                return view(request, slug=slug, **place)
            except InputError as error:
                messages.error(request, str(error))
                return redirect(back, slug)

        return pressed

    return wrap
