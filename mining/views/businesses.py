"""Organising a domain's businesses: their names, merges and regions."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from mining.access import Role, requires
from mining.errors import InputError
from mining.models import Domain
from mining.services import businesses, filters, overview
from mining.words import counted

PAGE_SIZE = 50


@requires(Role.ANALYST)
def directory(request: HttpRequest, slug: str) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    if request.method == "POST":
        try:
            return _act(request, domain)
        except InputError as error:
            messages.error(request, str(error))
    search = request.GET.get("search", "")[:200]
    page = Paginator(businesses.listed(domain, search), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "domain": domain,
        "page": page,
        "search": search,
        "ticked": _ids(request, "business"),
    }
    return render(
        request, "businesses/list.html", context | {"regions": businesses.regions(domain)}
    )


@requires(Role.ANALYST)
def directory_entry(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    business = businesses.get(domain, pk)
    if request.method == "POST":
        try:
            for parted in _ids(request, "part")[:1]:
                businesses.part(domain, parted, request.user)
                messages.success(request, "They are separate businesses again.")
                return redirect("directory", slug)
            businesses.change(domain, pk, request.POST.get("name"), request.POST.get("region"))
            messages.success(request, "Saved. Later imports will keep it so.")
            return redirect("directory", slug)
        except InputError as error:
            messages.error(request, str(error))
    context = {"domain": domain, "business": business, "regions": businesses.regions(domain)}
    return render(request, "businesses/entry.html", context)


def _act(request: HttpRequest, domain: Domain) -> HttpResponse:
    ids = _ids(request, "business")
    if not ids:
        raise InputError("Tick some businesses first.")
    if request.POST.get("action") != "merge":
        region = request.POST.get("region", "").strip()
        businesses.set_region(domain, ids, region)
        where = f"in “{region}”" if region else "in no region"
        messages.success(request, f"Put {counted(len(ids), 'business,businesses')} {where}.")
    elif into := _ids(request, "into"):
        businesses.merge(domain, ids, into[0], request.user)
        messages.success(request, f"Merged into “{businesses.get(domain, into[0])}”.")
    elif len(ids) < 2:
        raise InputError("Tick two or more businesses to merge.")
    else:
        chosen = businesses.largest_first(domain, ids)
        return render(request, "businesses/merge.html", {"domain": domain, "chosen": chosen})
    return redirect(request.get_full_path())


def _ids(request: HttpRequest, name: str) -> list[int]:
    return [filters.identifier(it[:20]) for it in request.POST.getlist(name) if it.isdecimal()]
