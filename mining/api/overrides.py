"""Analysts' marks on matches."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from mining.api.base import DomainView
from mining.formats.key_points import MAX_CHARACTERS
from mining.services import overrides


class OverrideSerializer(serializers.Serializer[overrides.Standing]):
    id = serializers.IntegerField(source="override.pk", read_only=True)
    sentence = serializers.IntegerField(source="override.sentence_id")
    key_point = serializers.IntegerField(source="override.key_point_id")
    correct = serializers.BooleanField(source="override.correct")
    key_point_text = serializers.CharField(
        source="override.key_point_text",
        max_length=MAX_CHARACTERS,
        default="",
        help_text="The wording that was judged. By default the published one.",
    )
    sentence_text = serializers.CharField(source="override.sentence_text", read_only=True)
    outdated = serializers.BooleanField(
        read_only=True, help_text="The published wording is not the one that was judged."
    )
    user = serializers.CharField(source="override.user", read_only=True, allow_null=True)
    created = serializers.DateTimeField(source="override.created", read_only=True)


class OverrideQuery(serializers.Serializer[Any]):
    outdated = serializers.BooleanField(default=False, help_text="Only those to check again.")


class OverrideList(DomainView):
    serializer_class = OverrideSerializer

    @extend_schema(
        summary="List the corrections, newest first",
        parameters=[OverrideQuery],
        responses=OverrideSerializer(many=True),
        tags=["overrides"],
    )
    def get(self, request: Request, slug: str) -> Response:
        marks = overrides.listed(self.domain, self.query(OverrideQuery)["outdated"])
        page = overrides.standings(self.domain, self.paginate_queryset(marks) or ())
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    @extend_schema(
        summary="Mark a match right or wrong, or give a sentence to a key point",
        responses={201: OverrideSerializer},
        tags=["overrides"],
    )
    def post(self, request: Request, slug: str) -> Response:
        sent = self.sent(OverrideSerializer)["override"]
        text = sent.pop("key_point_text")
        made = overrides.mark(self.domain, user=request.user, text=text, **sent)
        (standing,) = overrides.standings(self.domain, [made])
        return Response(OverrideSerializer(standing).data, status.HTTP_201_CREATED)


class OverrideDetail(DomainView):
    @extend_schema(summary="Undo a correction", responses={204: None}, tags=["overrides"])
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        overrides.undo(self.domain, pk)
        return Response(status=status.HTTP_204_NO_CONTENT)
