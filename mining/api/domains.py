from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from mining.api.base import AnalystView, DomainView
from mining.api.serializers import DomainSerializer
from mining.services import deleting, domains, downloads, exports, overview


class DomainList(AnalystView):
    serializer_class = DomainSerializer

    @extend_schema(summary="List the domains", responses=DomainSerializer(many=True))
    def get(self, request: Request) -> Response:
        page = self.paginate_queryset(overview.domains_of(request.user))
        standings = overview.standings(list(page or ()))
        return self.get_paginated_response(self.get_serializer(standings, many=True).data)

    @extend_schema(summary="Create a domain", responses={201: DomainSerializer})
    def post(self, request: Request) -> Response:
        overview.check_may_create(request.user)
        domain = domains.create(**self.sent(DomainSerializer)["domain"])
        return Response(DomainSerializer(overview.Standing(domain)).data, status=201)


class DomainDetail(DomainView):
    serializer_class = DomainSerializer

    @extend_schema(summary="Read where a domain stands")
    def get(self, request: Request, slug: str) -> Response:
        return Response(DomainSerializer(overview.standing(self.domain)).data)

    @extend_schema(summary="Delete a domain with all that `deletion/` lists")
    def delete(self, request: Request, slug: str) -> Response:
        deleting.delete(self.domain)
        return Response(status=204)


class DeletionLineSerializer(s.Serializer[deleting.Line]):
    kind = s.CharField()
    count = s.IntegerField(source="number")
    text = s.CharField()


class DeletionSerializer(s.Serializer[deleting.Plan]):
    removes = DeletionLineSerializer(many=True)
    keeps = DeletionLineSerializer(many=True)
    obstacle = s.CharField(help_text="Why it cannot be deleted now. Empty if it can.")


class Deletion(DomainView):
    serializer_class = DeletionSerializer

    @extend_schema(summary="Read what deleting a domain would remove")
    def get(self, request: Request, slug: str) -> Response:
        return Response(DeletionSerializer(deleting.plan(self.domain)).data)


class FileView(DomainView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # The file's name decides its type, so "Accept: text/csv" must not be refused.
        return super().perform_content_negotiation(request, force=True)


@extend_schema(tags=["summaries"])
class Export(FileView):
    @extend_schema(
        summary="Download an export of the current analysis",
        parameters=[OpenApiParameter("name", location="path", enum=list(exports.FILES))],
        responses={(200, kind): OpenApiTypes.STR for kind in downloads.MEDIA_TYPES.values()},
    )
    def get(self, request: Request, slug: str, name: str) -> StreamingHttpResponse:
        return downloads.attachment(self.domain, name)
