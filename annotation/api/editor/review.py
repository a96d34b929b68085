from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.editor import shapes
from annotation.api.editor.drafts import DraftView
from annotation.models import EditorEvent
from annotation.services.editor import diffs, review, versions
from mining.api.serializers import JobSerializer


class Diff(DraftView):
    pagination_class = None

    @extend_schema(
        summary="Compare a draft with its source", responses=shapes.DiffLineSerializer(many=True)
    )
    def get(self, request: Request, **_: object) -> Response:
        return Response(shapes.DiffLineSerializer(diffs.of(self.draft), many=True).data)


@extend_schema_view(get=extend_schema(summary="List the comments on key points, newest first"))
class Comments(DraftView, ListAPIView[EditorEvent]):
    serializer_class = shapes.EditorEventSerializer

    def get_queryset(self) -> QuerySet[EditorEvent]:
        return self.draft.events.filter(kind=EditorEvent.Kind.COMMENTED)

    @extend_schema(
        summary="Comment on a key point",
        request=shapes.DraftCommentSerializer,
        responses={201: shapes.EditorEventSerializer},
    )
    def post(self, request: Request, **_: object) -> Response:
        made = review.comment(self.draft, request.user, **self.sent(shapes.DraftCommentSerializer))
        return Response(shapes.EditorEventSerializer(made).data, status=201)


class Submit(DraftView):
    @extend_schema(summary="Submit a draft for review", request=shapes.ReviewStepSerializer)
    def post(self, request: Request, **_: object) -> Response:
        review.submit(self.draft, request.user, **self.sent(shapes.ReviewStepSerializer))
        return self.state()


class Approve(DraftView):
    @extend_schema(summary="Approve another analyst's edits", request=shapes.ReviewStepSerializer)
    def post(self, request: Request, **_: object) -> Response:
        review.approve(self.draft, request.user, **self.sent(shapes.ReviewStepSerializer))
        return self.state()


class RequestChanges(DraftView):
    @extend_schema(summary="Ask for changes", request=shapes.ReviewStepSerializer)
    def post(self, request: Request, **_: object) -> Response:
        review.ask_for_changes(self.draft, request.user, **self.sent(shapes.ReviewStepSerializer))
        return self.state()


class Publish(DraftView):
    @extend_schema(
        summary="Publish an approved draft",
        request=shapes.ReviewStepSerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, **_: object) -> Response:
        job = versions.publish(self.draft, request.user, **self.sent(shapes.ReviewStepSerializer))
        return Response(JobSerializer(job).data, status=202)


class Policy(DraftView):
    serializer_class = shapes.ReviewPolicySerializer

    @extend_schema(summary="Read whether analysts may approve their own drafts")
    def get(self, request: Request, **_: object) -> Response:
        return Response({"self_approval": review.solo_allowed(self.domain)})

    @extend_schema(summary="Allow that, as an admin or the only analyst, or forbid it")
    def put(self, request: Request, **_: object) -> Response:
        allowed = self.sent(shapes.ReviewPolicySerializer)["self_approval"]
        review.allow_solo(self.domain, request.user, allowed)
        return self.get(request)
