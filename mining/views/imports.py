"""Uploading review files, checking how they are read, and the history of imports."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from mining.access import Role, requires
from mining.errors import InputError
from mining.models import Import
from mining.services import imports, overview
from mining.services.imports import drafts
from mining.views.import_forms import ReadingForm

PAGE_SIZE = 20


@requires(Role.ANALYST)
def import_list(request: HttpRequest, slug: str) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    page = Paginator(drafts.history(domain), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "imports/list.html", {"domain": domain, "page": page})


@requires(Role.ANALYST)
def import_new(request: HttpRequest, slug: str) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    if request.method == "POST":
        try:
            record = drafts.create(domain, request.FILES.getlist("files"), request.user, {})
            return redirect("import-preview", slug, record.pk)
        except InputError as error:
            messages.error(request, str(error))
    return render(request, "imports/new.html", {"domain": domain})


@requires(Role.ANALYST)
def import_preview(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    try:
        record = drafts.get_import(domain, pk)
    except Http404:
        messages.error(request, "That upload is gone: files are kept for an hour. Upload it again.")
        return render(request, "imports/new.html", {"domain": domain}, status=404)
    if record.status != Import.Status.DRAFT:
        return redirect("import-list", slug)
    if request.method == "POST":
        try:
            return _act(request, record)
        except InputError as error:
            messages.error(request, str(error))
            return redirect("import-preview", slug, pk)
    previews = drafts.preview(record)
    context = {
        "domain": domain,
        "files": [(shown, ReadingForm(shown.upload.pk, shown=shown)) for shown in previews],
        "ready": all(shown.ready for shown in previews)
        and any(shown.business_count or shown.shortened for shown in previews),
    }
    return render(request, "imports/preview.html", context)


@requires(Role.ANALYST)
@require_POST
def import_undo(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    record = drafts.get_import(overview.get_domain(request.user, slug), pk)
    try:
        imports.undo(record, request.user)
        messages.success(request, f"Undid the import of {record}.")
    except InputError as error:
        messages.error(request, str(error))
    return redirect("import-list", slug)


def _act(request: HttpRequest, record: Import) -> HttpResponse:
    slug, action = record.domain.slug, request.POST.get("action")
    if action == "discard":
        drafts.discard(record)
        return redirect("import-new", slug)
    for upload in record.uploads.all():
        form = ReadingForm(upload.pk, request.POST)
        if not form.is_valid():
            name, errors = next(iter(form.errors.items()))
            raise InputError(f"{form[name].label}: {errors[0]}")
        drafts.correct(record, upload.pk, form.corrections())
    if action != "import":
        return redirect("import-preview", slug, record.pk)
    drafts.confirm(record, request.user, analyse="analyse" in request.POST)
    return redirect("domain-detail", slug)
