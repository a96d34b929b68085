"""Your own tokens. None is made here, or a token could outlive its expiry through another."""

from typing import cast

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from kpa_server.accounts import services
from kpa_server.accounts.models import ApiToken, User
from mining.api.base import AnalystView


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    current = serializers.SerializerMethodField(help_text="It came with this request.")

    class Meta:
        model = ApiToken
        fields = read_only_fields = ("id", "name", "created", "last_used", "expires", "current")

    def get_current(self, token: ApiToken) -> bool:
        return bool(token == self.context["request"].auth)


@extend_schema(summary="List your tokens, newest first", tags=["tokens"])
class TokenList(AnalystView, ListAPIView[ApiToken]):
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[ApiToken]:
        return ApiToken.objects.filter(user=self.request.user.pk)


class TokenDetail(AnalystView):
    @extend_schema(summary="Revoke one of your tokens", responses={204: None}, tags=["tokens"])
    def delete(self, request: Request, pk: int) -> Response:
        services.revoke_token(cast("User", request.user), pk)
        return Response(status=204)


urlpatterns = [path("", TokenList.as_view()), path("<int:pk>/", TokenDetail.as_view())]
