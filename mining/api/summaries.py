"""The current analysis of a domain. Filters such as `?business=` narrow any of its results."""

from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from mining.api.base import DomainView
from mining.api.filters import FILTERS
from mining.api.serializers import (
    BusinessSerializer,
    KeyPointSerializer,
    QuoteSerializer,
    SummarySerializer,
)
from mining.models.key_points import POLARITY_CHOICES
from mining.services import filters, summaries
from mining.services.filters import Filters


class BusinessQuery(serializers.Serializer[Any]):
    search = serializers.CharField(required=False, max_length=300, help_text="Words of the name.")
    sort = serializers.ChoiceField(summaries.BUSINESS_SORTS, default=summaries.DEFAULT_SORT)


class UnmatchedQuery(serializers.Serializer[Any]):
    polarity = serializers.ChoiceField(POLARITY_CHOICES, required=False)


def documented(summary: str, *query: type[serializers.Serializer[Any]]) -> Any:
    return extend_schema_view(
        get=extend_schema(summary=summary, parameters=[*query, *FILTERS], tags=["summaries"])
    )


class SummaryView(DomainView):
    def summary(self) -> summaries.Summary:
        chosen = self.filters()
        only = chosen.businesses[0] if len(chosen.businesses) == 1 else None
        return summaries.summary(self.domain, only, chosen)

    def filters(self) -> Filters:
        return filters.parse(self.request.query_params, self.domain.kept_columns).checked()


@documented("Search the analysed businesses", BusinessQuery)
class BusinessList(SummaryView, ListAPIView[Any]):
    serializer_class = BusinessSerializer

    def get_queryset(self) -> Any:
        return summaries.businesses(self.domain, **self.query(BusinessQuery), chosen=self.filters())


@documented("Read the summary of a business or of the domain")
class SummaryDetail(SummaryView):
    serializer_class = SummarySerializer

    def get(self, request: Request, slug: str) -> Response:
        return Response(SummarySerializer(self.summary()).data)


@documented("List the key points, the most often made first")
class KeyPointList(SummaryView, ListAPIView[Any]):
    serializer_class = KeyPointSerializer

    def get_queryset(self) -> Any:
        return self.summary().shares


@documented("List the reviews that make a key point, the best match first")
class MatchList(SummaryView, ListAPIView[Any]):
    serializer_class = QuoteSerializer

    def get_queryset(self) -> Any:
        summary = self.summary()
        share = summaries.share(summary, self.kwargs["key_point"])
        return summaries.matched_reviews(summary, share.wording)


@documented("List the sentences with an opinion and no key point", UnmatchedQuery)
class UnmatchedSentenceList(SummaryView, ListAPIView[Any]):
    serializer_class = QuoteSerializer

    def get_queryset(self) -> Any:
        polarity = self.query(UnmatchedQuery).get("polarity", "")
        return summaries.unmatched_sentences(self.summary(), polarity)


@documented("List the reviews that make no key point")
class UnmatchedReviewList(SummaryView, ListAPIView[Any]):
    serializer_class = QuoteSerializer

    def get_queryset(self) -> Any:
        return summaries.unmatched_reviews(self.summary())
