"""Read-only links to a report, for people without an account."""

from typing import Any
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.http import Http404, QueryDict
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from mining.errors import InputError
from mining.models import Domain, SharedLink
from mining.services import drilldown, selections
from mining.services.drilldown import Evidence
from mining.services.reports import catalogue
from mining.services.reports.base import Report
from mining.services.selections import Selection

LONGEST_QUERY = 8000


def create(domain: Domain, name: str, query: str, user: Any) -> SharedLink:
    if len(query) > LONGEST_QUERY or query.count("&") > 900:
        raise InputError("That is too many filters for a link. Choose fewer.")
    report = catalogue.build(domain, name, QueryDict(query))
    # Refuses a report with nothing in it yet.
    report.tables()
    subject = report.selection.subject
    unsaid = (it for it in report.selection.described if it != f"Business: {subject}")
    title = "; ".join([report.title, *unsaid])
    return domain.shared_links.create(
        report=name, query=catalogue.address(report), title=title.replace("\0", ""), user=user
    )


def listed(domain: Domain) -> QuerySet[SharedLink]:
    return domain.shared_links.select_related("user").order_by("-pk")


def revoke(domain: Domain, link_id: int) -> None:
    link = get_object_or_404(domain.shared_links, pk=link_id)
    link.revoked = link.revoked or timezone.now()
    link.save(update_fields=["revoked"])


def find(key: str) -> SharedLink:
    related = "domain__analysis__key_point_set", "domain__analysis__bundle"
    return get_object_or_404(SharedLink.objects.select_related(*related), key=key, revoked=None)


def report(link: SharedLink) -> Report:
    """Raises if its key point, its side or its column has gone since."""
    return catalogue.build(link.domain, link.report, QueryDict(link.query))


def signed(link: SharedLink, query: str) -> str | None:
    """A reader may open the sentences of the report's own shares, and no others."""
    if not query.startswith(("key_point=", "statement=")) or "&show=" in query:
        return None
    return urlencode({"of": query, "proof": _proof(link, query)})


def evidence(link: SharedLink, asked: QueryDict) -> tuple[Selection, Evidence]:
    query = asked.get("of", "")
    if not constant_time_compare(asked.get("proof", ""), _proof(link, query)):
        raise Http404
    selection = selections.select(link.domain, QueryDict(query))
    selection.filters.checked()
    return selection, drilldown.asked(selection, QueryDict(query))


def _proof(link: SharedLink, query: str) -> str:
    return salted_hmac(__name__, f"{link.key}?{query}", algorithm="sha256").hexdigest()[:32]
