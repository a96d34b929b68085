"""Statements that are not in the set: asked ones, and a business's local key points."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.editor.shapes import DraftKeyPointSerializer, DraftSerializer
from annotation.services import statements
from mining.api.base import DomainView
from mining.api.filters import FILTERS
from mining.api.serializers import QuoteSerializer
from mining.models.key_points import POLARITY_CHOICES
from mining.services import findings, selections
from mining.services.selections import Selection


class StatementQuery(s.Serializer[Any]):
    statement = s.CharField()


class AskQuery(StatementQuery):
    polarity = s.ChoiceField(POLARITY_CHOICES, default="", help_text="By default, as it is worded.")


class FindingSerializer(DraftKeyPointSerializer):
    reviews = s.IntegerField()
    base = s.IntegerField()
    share = s.FloatField()
    low = s.FloatField(help_text="Of the 95% interval.")
    high = s.FloatField()


@extend_schema(tags=["statements"])
class StatementView(DomainView):
    serializer_class: Any = FindingSerializer

    def selection(self) -> Selection:
        selection = selections.select(self.domain, self.request.query_params)
        selection.filters.checked()
        business = self.kwargs.get("business")
        return selection if business is None else statements.of_business(selection, business)

    def asked(self) -> findings.Finding:
        query = self.query(AskQuery)
        return statements.ask(self.selection(), query["statement"], query["polarity"])


class Ask(StatementView):
    @extend_schema(summary="Read the share of any statement", parameters=[AskQuery, *FILTERS])
    def get(self, request: Request, slug: str) -> Response:
        return Response(self.get_serializer(self.asked()).data)


@extend_schema(summary="List the reviews that make a statement", parameters=[AskQuery, *FILTERS])
class AskedSentences(StatementView, ListAPIView[Any]):
    serializer_class = QuoteSerializer

    def get_queryset(self) -> Any:
        return self.asked().quotes


@extend_schema(summary="List a business's local key points", parameters=FILTERS)
class LocalList(StatementView, ListAPIView[Any]):
    def get_queryset(self) -> Any:
        return statements.local(self.selection())


@extend_schema(
    summary="List the reviews that make a local key point", parameters=[StatementQuery, *FILTERS]
)
class LocalSentences(StatementView, ListAPIView[Any]):
    serializer_class = QuoteSerializer

    def get_queryset(self) -> Any:
        return findings.one_local(self.selection(), self.query(StatementQuery)["statement"]).quotes


class Promotions(StatementView):
    @extend_schema(
        summary="Add a statement to the open draft, or to a new one",
        request=DraftKeyPointSerializer,
        responses={201: DraftSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        draft = statements.promote(self.domain, request.user, **self.sent(DraftKeyPointSerializer))
        return Response(DraftSerializer(draft).data, status=201)


urlpatterns = [
    path("ask/", Ask.as_view()),
    path("ask/sentences/", AskedSentences.as_view()),
    path("businesses/<int:business>/local/", LocalList.as_view()),
    path("businesses/<int:business>/local/sentences/", LocalSentences.as_view()),
    path("promotions/", Promotions.as_view()),
]
