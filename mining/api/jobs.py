from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from mining.api.base import DomainView
from mining.api.serializers import JobSerializer
from mining.models import Job
from mining.services import jobs


@extend_schema(tags=["jobs"])
class JobView(DomainView):
    serializer_class = JobSerializer

    def get_queryset(self) -> QuerySet[Job]:
        return self.domain.jobs.all()


@extend_schema_view(get=extend_schema(summary="List the jobs, newest first"))
class JobList(JobView, ListAPIView[Job]):
    pass


@extend_schema_view(get=extend_schema(summary="Read a job's progress or outcome"))
class JobDetail(JobView, RetrieveAPIView[Job]):
    pass


class JobCancel(JobView):
    @extend_schema(summary="Cancel a job", request=None)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """A queued job ends at once, and a running one soon after. One that has ended stays so."""
        job = self.get_object()
        jobs.cancel(job)
        return Response(JobSerializer(job).data)
