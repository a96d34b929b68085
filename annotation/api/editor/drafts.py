from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.editor import shapes
from annotation.models import Draft, Edit
from annotation.services import evidence
from annotation.services.editor import drafts, editing, versions
from annotation.services.editor.commands import Command
from mining.api.base import DomainView
from mining.services import starting


@extend_schema(tags=["editor"])
class DraftView(DomainView):
    serializer_class: Any = shapes.DraftSerializer

    draft: Draft

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if "pk" in kwargs:
            self.draft = drafts.get(self.domain, kwargs["pk"])

    def state(self) -> Response:
        return Response(shapes.DraftSerializer(self.draft).data)


@extend_schema_view(get=extend_schema(summary="List the drafts, newest first"))
class DraftList(DraftView, ListAPIView[Draft]):
    def get_queryset(self) -> QuerySet[Draft]:
        evidence.prepare(self.domain)
        return drafts.of(self.domain)

    @extend_schema(
        summary="Start a draft",
        request=shapes.NewDraftSerializer,
        responses={201: shapes.DraftSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        sent = self.sent(shapes.NewDraftSerializer)
        source = versions.get(self.domain, sent["version"]) if "version" in sent else None
        given = [(row["text"], row["polarity"]) for row in sent.get("key_points", ())]
        if "file" in sent:
            given += starting.uploaded_key_points(sent["file"])
        draft = drafts.start(self.domain, request.user, source, given)
        return Response(shapes.DraftSerializer(draft).data, status=201)


class DraftDetail(DraftView):
    @extend_schema(summary="Read a draft")
    def get(self, request: Request, **_: object) -> Response:
        return self.state()

    @extend_schema(summary="Discard a draft")
    def delete(self, request: Request, **_: object) -> Response:
        drafts.discard(self.draft, request.user)
        return Response(status=204)


@extend_schema_view(get=extend_schema(summary="List a draft's edits, newest first"))
class EditList(DraftView, ListAPIView[Edit]):
    serializer_class = shapes.EditSerializer

    def get_queryset(self) -> QuerySet[Edit]:
        return self.draft.edits.select_related("user")

    @extend_schema(
        summary="Edit a draft",
        description="Answers 409 if one of these key points has changed since `revision`.",
        request=shapes.NewEditSerializer,
        responses=shapes.DraftSerializer,
    )
    def post(self, request: Request, **_: object) -> Response:
        sent = self.sent(shapes.NewEditSerializer)
        revision = sent.pop("revision")
        editing.apply(self.draft, request.user, Command(**sent), revision)
        return self.state()


class Undo(DraftView):
    @extend_schema(summary="Undo your last edit", request=None)
    def post(self, request: Request, **_: object) -> Response:
        editing.undo(self.draft, request.user)
        return self.state()


class Redo(DraftView):
    @extend_schema(summary="Redo what you last undid", request=None)
    def post(self, request: Request, **_: object) -> Response:
        editing.redo(self.draft, request.user)
        return self.state()
