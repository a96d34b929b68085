from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.generics import ListAPIView

from mining.api.base import DomainView
from mining.models import Arrival


class ArrivalSerializer(s.ModelSerializer[Arrival]):
    added = s.ListField(child=s.IntegerField(), help_text="Ids of reviews.")
    removed = s.ListField(child=s.IntegerField(), help_text="Ids of reviews.")

    class Meta:
        model = Arrival
        fields = ("revision", "added", "removed", "created")


@extend_schema(
    summary="List how an analysis's reviews have changed, newest first", tags=["analyses"]
)
class ArrivalList(DomainView, ListAPIView[Arrival]):
    serializer_class = ArrivalSerializer

    def get_queryset(self) -> QuerySet[Arrival]:
        analysis = get_object_or_404(self.domain.analyses, pk=self.kwargs["pk"])
        return analysis.arrivals.order_by("-revision")
