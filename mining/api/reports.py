"""Reports, their files, the sentences behind their numbers, and read-only links to them."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from mining.api.base import DomainView, StrictSerializer
from mining.api.domains import FileView
from mining.api.filters import FILTERS, KEY_POINT
from mining.api.serializers import QuoteSerializer
from mining.kpa.periods import WINDOWS
from mining.models import SharedLink
from mining.services import addresses, downloads, drilldown, selections
from mining.services.reports import catalogue, files, links

OPTIONS = [
    OpenApiParameter("name", enum=list(catalogue.REPORTS), location="path"),
    KEY_POINT,
    OpenApiParameter("by", enum=["business", "region"], description="For `ranking`."),
    OpenApiParameter("order", enum=["most", "least"], description="For `ranking`."),
    OpenApiParameter(
        "side", many=True, description="For `compare`: `business:ID`, `region:NAME` or `rest`."
    ),
    OpenApiParameter("window", enum=list(WINDOWS), description="For `trends` and `changes`."),
    *FILTERS,
]


class ReportSerializer(serializers.Serializer[Any]):
    report = serializers.CharField()
    title = serializers.CharField()
    domain = serializers.CharField()
    sandbox = serializers.BooleanField()
    analysis = serializers.IntegerField()
    key_point_set = serializers.IntegerField(help_text="Its version.")
    approved = serializers.BooleanField()
    filters = serializers.ListField(child=serializers.CharField(), help_text="In words.")
    tables = serializers.DictField(
        child=serializers.ListField(child=serializers.DictField()),
        help_text="Rows by table. A row's `sentences` is the query string for `sentences/`.",
    )


class NewLinkSerializer(StrictSerializer):
    report = serializers.ChoiceField(list(catalogue.REPORTS))
    query = serializers.CharField(
        default="", allow_blank=True, help_text="The report's query string, without the `?`."
    )


class LinkSerializer(serializers.ModelSerializer[SharedLink]):
    url = serializers.SerializerMethodField()

    class Meta:
        model = SharedLink
        fields = read_only_fields = ("id", "url", "title", "report", "query", "created", "revoked")

    def get_url(self, link: SharedLink) -> str:
        return addresses.absolute(self.context["request"], reverse("shared", args=[link.key]))


@extend_schema(tags=["reports"])
class ReportDetail(DomainView):
    serializer_class = ReportSerializer

    @extend_schema(summary="Read a report", parameters=OPTIONS, operation_id="report")
    def get(self, request: Request, slug: str, name: str) -> Response:
        return Response(files.as_data(catalogue.build(self.domain, name, request.query_params)))


class ReportFile(FileView):
    @extend_schema(
        summary="Download a report",
        description="`zip` is for `changes` alone, and holds a file for each business.",
        parameters=[
            OpenApiParameter("extension", enum=[*files.FORMATS, "zip"], location="path"),
            *OPTIONS,
        ],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
        operation_id="report_file",
        tags=["reports"],
    )
    def get(self, request: Request, slug: str, name: str, extension: str) -> HttpResponseBase:
        report = catalogue.build(self.domain, name, request.query_params)
        return downloads.sent(files.file(report, extension))


@extend_schema_view(
    get=extend_schema(
        summary="List the reviews behind a number",
        parameters=[
            KEY_POINT,
            OpenApiParameter("statement", description="A local key point of the one `business`."),
            OpenApiParameter("show", enum=list(drilldown.SHOWS)),
            *FILTERS,
        ],
        tags=["reports"],
    )
)
class SentenceList(DomainView, ListAPIView[Any]):
    serializer_class = QuoteSerializer

    def get_queryset(self) -> Any:
        selection = selections.select(self.domain, self.request.query_params)
        selection.filters.checked()
        return drilldown.asked(selection, self.request.query_params).quotes


@extend_schema(tags=["reports"])
@extend_schema_view(get=extend_schema(summary="List the read-only links, newest first"))
class LinkList(DomainView, ListAPIView[SharedLink]):
    serializer_class = LinkSerializer

    def get_queryset(self) -> QuerySet[SharedLink]:
        return links.listed(self.domain)

    @extend_schema(
        summary="Make a read-only link", request=NewLinkSerializer, responses={201: LinkSerializer}
    )
    def post(self, request: Request, slug: str) -> Response:
        sent = self.sent(NewLinkSerializer)
        link = links.create(self.domain, sent["report"], sent["query"], request.user)
        return Response(self.get_serializer(link).data, status=201)


class LinkDetail(DomainView):
    @extend_schema(summary="Revoke a link", responses={204: None}, tags=["reports"])
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        links.revoke(self.domain, pk)
        return Response(status=204)
