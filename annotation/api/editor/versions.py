from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.editor import shapes
from annotation.models import EditorEvent
from annotation.services.editor import drafts, remine, versions
from mining.api.base import DomainView
from mining.api.serializers import JobSerializer
from mining.models import KeyPointSet


@extend_schema(tags=["versions"], summary="List the versions of the key points, newest first")
class VersionList(DomainView, ListAPIView[KeyPointSet]):
    serializer_class = shapes.VersionSerializer

    def get_queryset(self) -> QuerySet[KeyPointSet]:
        return versions.history(self.domain)


@extend_schema_view(get=extend_schema(tags=["versions"], summary="List who decided what, and when"))
class EventList(DomainView, ListAPIView[EditorEvent]):
    serializer_class = shapes.EditorEventSerializer

    def get_queryset(self) -> QuerySet[EditorEvent]:
        return versions.events(self.domain)


@extend_schema(tags=["versions"])
class VersionView(DomainView):
    pagination_class = None

    chosen: KeyPointSet

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.chosen = versions.get(self.domain, kwargs["number"])


class Entries(VersionView):
    @extend_schema(
        summary="List a version's key points, with those dropped or merged on the way to it",
        responses=shapes.DraftEntrySerializer(many=True),
    )
    def get(self, request: Request, **_: object) -> Response:
        entries = list(drafts.entries_of(self.chosen).values())
        return Response(shapes.DraftEntrySerializer(entries, many=True).data)


class Comparison(VersionView):
    @extend_schema(
        summary="List what changes from this version to another",
        responses=shapes.DiffLineSerializer(many=True),
    )
    def get(self, request: Request, other: int, **_: object) -> Response:
        lines = versions.compare(self.chosen, versions.get(self.domain, other))
        return Response(shapes.DiffLineSerializer(lines, many=True).data)


class Rollback(VersionView):
    @extend_schema(
        summary="Show readers this version again", request=None, responses={202: JobSerializer}
    )
    def post(self, request: Request, **_: object) -> Response:
        job = versions.roll_back(self.chosen, request.user)
        return Response(JobSerializer(job).data, status=202)


class Differences(VersionView):
    @extend_schema(
        summary="Sort a re-mined version's key points into present, dropped and new",
        responses=shapes.DifferenceSerializer(many=True),
    )
    def get(self, request: Request, **_: object) -> Response:
        found = remine.differences(self.domain, self.chosen)
        return Response(shapes.DifferenceSerializer(found, many=True).data)

    @extend_schema(
        summary="Add or decline the new ones, in the open draft or a new one",
        request=shapes.RemineDecisionsSerializer,
        responses={200: shapes.DraftSerializer, 204: None},
    )
    def post(self, request: Request, **_: object) -> Response:
        rows = self.sent(shapes.RemineDecisionsSerializer)["decisions"]
        decisions = {row["id"]: row["decision"] for row in rows}
        draft = remine.decide(self.domain, self.chosen, request.user, decisions)
        return Response(shapes.DraftSerializer(draft).data) if draft else Response(status=204)
