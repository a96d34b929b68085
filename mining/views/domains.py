"""The list of domains, and each one's overview, downloads and deletion."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render

from mining.access import Role, requires
from mining.errors import InputError
from mining.services import deleting, domains, downloads, exports, overview
from mining.views.summaries import summary_for


class DomainForm(forms.Form):
    name = forms.CharField(
        max_length=100, help_text="One kind of business, such as Hotels or Dentists."
    )
    sandbox = forms.BooleanField(
        required=False,
        label="This is a sandbox",
        help_text="For invented or trial data that must not reach other domains.",
    )


@requires(Role.ANALYST)
def domain_list(request: HttpRequest) -> HttpResponse:
    standings = overview.standings(list(overview.domains_of(request.user)))
    return render(request, "mining/domain_list.html", {"standings": standings})


@requires(Role.ANALYST)
def domain_new(request: HttpRequest) -> HttpResponse:
    overview.check_may_create(request.user)
    form = DomainForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return redirect("domain-detail", domains.create(**form.cleaned_data).slug)
        except InputError as error:
            form.add_error("name", str(error))
    return render(request, "mining/domain_new.html", {"form": form})


@requires(Role.ANALYST)
def domain_detail(request: HttpRequest, slug: str) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    context = {
        "domain": domain,
        "standing": overview.standing(domain),
        "jobs": overview.jobs_to_show(domain),
        "summary": summary_for(request, domain) if domain.analysis else None,
        "exports": list(exports.FILES),
    }
    return render(request, "mining/domain_detail.html", context)


@requires(Role.ANALYST)
def domain_delete(request: HttpRequest, slug: str) -> HttpResponse:
    domain = overview.get_domain(request.user, slug)
    if request.method == "POST":
        try:
            removed = deleting.delete(domain)
        except InputError as error:
            messages.error(request, str(error))
            return redirect("domain-detail", slug)
        rest = "" if removed else " The workers are removing its rows and files."
        messages.success(request, f"Deleted “{domain.name}”.{rest}")
        return redirect("domain-list")
    context = {"domain": domain, "plan": deleting.plan(domain)}
    return render(request, "mining/domain_delete.html", context)


@requires(Role.ANALYST)
def download(request: HttpRequest, slug: str, name: str) -> StreamingHttpResponse:
    return downloads.attachment(overview.get_domain(request.user, slug), name)
