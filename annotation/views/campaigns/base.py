from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.models import Campaign
from mining.errors import InputError

PAGE_SIZE = 50


def show(request: HttpRequest, name: str, campaign: Campaign, **context: Any) -> HttpResponse:
    return render(request, f"campaigns/{name}.html", {"campaign": campaign, "tab": name, **context})


def page_of(request: HttpRequest, rows: Any) -> Page[Any]:
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


def sent(request: HttpRequest) -> tuple[Any, Any]:
    """The arguments that bind a form, if it was submitted."""
    return (request.POST, request.FILES) if request.method == "POST" else (None, None)


@contextmanager
def refusals(tell: Callable[[str], object]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        tell(str(error))


def errors_on(form: BaseForm) -> Any:
    """Show a service's refusal on the form, which keeps what was typed."""
    return refusals(lambda text: form.add_error(None, text))


def errors_as_messages(request: HttpRequest) -> Any:
    return refusals(lambda text: messages.error(request, text))
