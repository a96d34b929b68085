from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from mining.api.base import DomainView
from mining.api.import_serializers import (
    ConfirmSerializer,
    CorrectionSerializer,
    FilePreviewSerializer,
    ImportSerializer,
    UploadSerializer,
)
from mining.api.parsers import MultiPartParser
from mining.errors import InputError
from mining.models import Import
from mining.services import imports
from mining.services.imports import drafts


@extend_schema(tags=["imports"])
class ImportView(DomainView):
    serializer_class = ImportSerializer

    def get_queryset(self) -> QuerySet[Import]:
        return drafts.history(self.domain)


@extend_schema_view(get=extend_schema(summary="List the imports, newest first"))
class ImportList(ImportView, ListAPIView[Import]):
    parser_classes = (MultiPartParser,)

    @extend_schema(
        summary="Upload review files", request=UploadSerializer, responses={201: ImportSerializer}
    )
    def post(self, request: Request, slug: str) -> Response:
        """Without `confirm` it is a draft, to be previewed and confirmed within an hour."""
        sent = self.sent(UploadSerializer)
        record = drafts.create(self.domain, sent["files"], request.user, sent)
        if sent["confirm"]:
            try:
                drafts.confirm(record, request.user, analyse=sent.get("analyse") is not False)
            except InputError:
                drafts.discard(record)
                raise
        return Response(ImportSerializer(record).data, status=201)


@extend_schema_view(get=extend_schema(summary="Read an import's counts and reports"))
class ImportDetail(ImportView, RetrieveAPIView[Import]):
    @extend_schema(summary="Discard a draft and its files")
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        drafts.discard(self.get_object())
        return Response(status=204)


class ImportPreview(ImportView):
    pagination_class = None

    @extend_schema(summary="Preview a draft's files", responses=FilePreviewSerializer(many=True))
    def get(self, request: Request, slug: str, pk: int) -> Response:
        return Response(FilePreviewSerializer(drafts.preview(self.get_object()), many=True).data)

    @extend_schema(
        summary="Correct the reading, or answer a question",
        request=CorrectionSerializer,
        responses=FilePreviewSerializer(many=True),
    )
    def patch(self, request: Request, slug: str, pk: int) -> Response:
        record, sent = self.get_object(), self.sent(CorrectionSerializer)
        drafts.correct(record, sent.get("file"), sent)
        return self.get(request, slug, pk)


class ImportConfirm(ImportView):
    @extend_schema(
        summary="Import a draft", request=ConfirmSerializer, responses={202: ImportSerializer}
    )
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Follow its `job`. If that fails, the import is gone and the job says why."""
        record, sent = self.get_object(), self.sent(ConfirmSerializer)
        drafts.confirm(record, request.user, analyse=sent.get("analyse") is not False)
        return Response(ImportSerializer(record).data, status=202)


class ImportUndo(ImportView):
    @extend_schema(summary="Undo an import", request=None)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Reviews that another import also brought stay, and those that it edited are restored."""
        record = self.get_object()
        imports.undo(record, request.user)
        return Response(ImportSerializer(record).data)
