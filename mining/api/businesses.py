"""Renaming, merging and grouping businesses."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers as s
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from mining.api.base import DomainView, StrictSerializer
from mining.models import Business
from mining.services import businesses


class MergedBusinessSerializer(s.ModelSerializer[Business]):
    class Meta:
        model = Business
        fields = ("id", "key", "name")


class DirectoryEntrySerializer(s.ModelSerializer[Business]):
    reviews = s.IntegerField(source="size", help_text="As imported, analysed or not.")
    merged = MergedBusinessSerializer(many=True)

    class Meta:
        model = Business
        fields = ("id", "key", "name", "region", "reviews", "merged")


class DirectoryQuery(s.Serializer[Any]):
    search = s.CharField(default="", allow_blank=True, max_length=200, help_text="Name or region.")


class BusinessChangeSerializer(StrictSerializer):
    name = s.CharField(required=False)
    region = s.CharField(required=False, allow_blank=True, help_text="Empty for none.")


class BusinessChoiceSerializer(StrictSerializer):
    businesses = s.ListField(
        child=s.IntegerField(min_value=1, max_value=2**62), max_length=businesses.MOST_AT_ONCE
    )


class RegionSerializer(BusinessChoiceSerializer):
    region = s.CharField(allow_blank=True, help_text="Empty for none.")


@extend_schema(tags=["businesses"])
class DirectoryView(DomainView):
    serializer_class = DirectoryEntrySerializer

    def entry(self, pk: int) -> Response:
        return Response(self.get_serializer(businesses.get(self.domain, pk)).data)


@extend_schema_view(
    get=extend_schema(summary="List all businesses by name", parameters=[DirectoryQuery])
)
class Directory(DirectoryView, ListAPIView[Business]):
    def get_queryset(self) -> QuerySet[Business]:
        return businesses.listed(self.domain, **self.query(DirectoryQuery))


class DirectoryEntry(DirectoryView):
    @extend_schema(summary="Read a business's name, region and merged businesses")
    def get(self, request: Request, slug: str, pk: int) -> Response:
        return self.entry(pk)

    @extend_schema(summary="Rename a business or set its region", request=BusinessChangeSerializer)
    def patch(self, request: Request, slug: str, pk: int) -> Response:
        business = businesses.get(self.domain, pk)
        businesses.change(self.domain, business.pk, **self.sent(BusinessChangeSerializer))
        return self.entry(pk)


class Merge(DirectoryView):
    @extend_schema(summary="Merge other businesses into this one", request=BusinessChoiceSerializer)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        home = businesses.get(self.domain, pk)
        ids = self.sent(BusinessChoiceSerializer)["businesses"]
        businesses.merge(self.domain, ids, home.pk, request.user)
        return self.entry(pk)


class Part(DirectoryView):
    @extend_schema(summary="Make a merged business its own again", request=None)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        businesses.part(self.domain, pk, request.user)
        return self.entry(pk)


class Regions(DirectoryView):
    @extend_schema(
        summary="Put businesses in a region", request=RegionSerializer, responses={204: None}
    )
    def post(self, request: Request, slug: str) -> Response:
        sent = self.sent(RegionSerializer)
        businesses.set_region(self.domain, sent["businesses"], sent["region"])
        return Response(status=204)
