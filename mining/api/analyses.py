from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from mining.api.base import DomainView
from mining.api.serializers import AnalysisSerializer, JobSerializer, NewAnalysisSerializer
from mining.models import Analysis
from mining.services import starting, summaries


@extend_schema(tags=["analyses"])
class AnalysisView(DomainView):
    serializer_class = AnalysisSerializer

    def get_queryset(self) -> QuerySet[Analysis]:
        return summaries.analyses(self.domain)


@extend_schema_view(get=extend_schema(summary="List the finished analyses, newest first"))
class AnalysisList(AnalysisView, ListAPIView[Analysis]):
    @extend_schema(
        summary="Start an analysis", request=NewAnalysisSerializer, responses={202: JobSerializer}
    )
    def post(self, request: Request, slug: str) -> Response:
        options = self.sent(NewAnalysisSerializer)
        given = [(row["text"], row["polarity"]) for row in options.pop("key_points", ())]
        job = starting.start_analysis(self.domain, request.user, key_points=given, **options)
        return Response(JobSerializer(job).data, status=202)


@extend_schema_view(get=extend_schema(summary="Read an analysis and what it was made with"))
class AnalysisDetail(AnalysisView, RetrieveAPIView[Analysis]):
    pass
