from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.editor import shapes
from annotation.api.editor.drafts import DraftView
from annotation.services.editor import effects, todo
from annotation.services.editor.commands import Command


class Evidence(DraftView):
    @extend_schema(
        summary="Read each key point's share, spread and matches",
        responses=shapes.DraftEvidenceSerializer,
    )
    def get(self, request: Request, **_: object) -> Response:
        return Response(shapes.DraftEvidenceSerializer(effects.support(self.draft)).data)


class Effect(DraftView):
    serializer_class = shapes.EffectSerializer

    @extend_schema(summary="Read the effect of all the draft's edits together")
    def get(self, request: Request, **_: object) -> Response:
        return Response(shapes.EffectSerializer(effects.of_all_edits(self.draft)).data)

    @extend_schema(summary="Preview an edit without making it", request=shapes.CommandSerializer)
    def post(self, request: Request, **_: object) -> Response:
        command = Command(**self.sent(shapes.CommandSerializer))
        return Response(shapes.EffectSerializer(effects.preview(self.draft, command)).data)


class Proposals(DraftView):
    @extend_schema(summary="Read the proposed edits", responses=shapes.TodoSerializer)
    def get(self, request: Request, **_: object) -> Response:
        return Response(shapes.TodoSerializer(todo.of(self.draft)).data)


class Dismissals(DraftView):
    @extend_schema(summary="Skip a proposal", request=shapes.DismissalSerializer)
    def post(self, request: Request, **_: object) -> Response:
        todo.dismiss(self.draft, **self.sent(shapes.DismissalSerializer))
        return self.state()

    @extend_schema(summary="Bring back the skipped proposals")
    def delete(self, request: Request, **_: object) -> Response:
        todo.recall(self.draft)
        return Response(status=204)
