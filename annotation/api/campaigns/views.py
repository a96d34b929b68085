from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer, ChoiceField

from annotation.api.campaigns import serializers as shapes
from annotation.models import Campaign, Item, Label, Participant
from annotation.services import (
    campaigns,
    dashboard,
    exports,
    known_items,
    labels,
    sources,
    standing,
    uploads,
)
from mining.access import Role


def summaries(**methods: str) -> Any:
    return extend_schema_view(**{name: extend_schema(summary=s) for name, s in methods.items()})


@extend_schema(tags=["campaigns"])
class CampaignView(generics.GenericAPIView[Any]):
    role = Role.ANALYST
    serializer_class: Any = shapes.CampaignDetailSerializer

    campaign: Campaign

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if "campaign" in kwargs:
            self.campaign = campaigns.get(request.user, kwargs["campaign"])

    def sent(self, shape: type[BaseSerializer[Any]], partial: bool = False) -> dict[str, Any]:
        serializer = shape(
            data=self.request.data, partial=partial, context=self.get_serializer_context()
        )
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def answer(self, subject: object, status: int = 200) -> Response:
        return Response(self.get_serializer(subject).data, status)


@summaries(get="List the campaigns, newest first")
class CampaignList(CampaignView, generics.ListAPIView[Campaign]):
    def get_queryset(self) -> QuerySet[Campaign]:
        return campaigns.of(self.request.user).prefetch_related("domains")

    def get_serializer_class(self) -> Any:
        return shapes.CampaignSerializer if self.request.method == "GET" else self.serializer_class

    @extend_schema(
        summary="Create a draft campaign",
        request=shapes.NewCampaignSerializer,
        responses={201: shapes.CampaignDetailSerializer},
    )
    def post(self, request: Request) -> Response:
        given = self.sent(shapes.NewCampaignSerializer)
        asked = {name: given.pop(name) for name in vars(sources.Source()) if name in given}
        source = sources.Source(**asked) if any(asked.values()) else None
        return self.answer(campaigns.create(request.user, source=source, **given), 201)


class CampaignDetail(CampaignView):
    @extend_schema(summary="Read a campaign, with its estimate and links")
    def get(self, request: Request, campaign: int) -> Response:
        return self.answer(self.campaign)

    @extend_schema(summary="Change its settings", request=shapes.CampaignSettingsSerializer)
    def patch(self, request: Request, campaign: int) -> Response:
        campaigns.update(
            self.campaign, **self.sent(shapes.CampaignSettingsSerializer, partial=True)
        )
        return self.answer(self.campaign)

    @extend_schema(summary="Delete a campaign that has no judgments")
    def delete(self, request: Request, campaign: int) -> Response:
        campaigns.delete(self.campaign)
        return Response(status=204)


class CampaignMove(CampaignView):
    move = ""

    @extend_schema(summary="Change the campaign's state", request=None)
    def post(self, request: Request, campaign: int) -> Response:
        campaigns.move(self.campaign, self.move)
        return self.answer(self.campaign)


class CampaignExtend(CampaignView):
    @extend_schema(summary="Add a sample, or a file of items", request=shapes.SourceSerializer)
    def post(self, request: Request, campaign: int) -> Response:
        source = sources.Source(**self.sent(shapes.SourceSerializer))
        sources.extend(self.campaign, source, request.user)
        return self.answer(self.campaign)


class CampaignDashboard(CampaignView):
    serializer_class = shapes.DashboardSerializer

    @extend_schema(summary="Read progress, κ by question, label balance and consistency")
    def get(self, request: Request, campaign: int) -> Response:
        return self.answer(dashboard.of(self.campaign))


class AnnotatorView(CampaignView):
    serializer_class = shapes.AnnotatorSerializer

    def get_queryset(self) -> QuerySet[Participant]:
        return dashboard.annotators(self.campaign).prefetch_related("changes__by")


@summaries(get="List the annotators, with their κ, flags and audit trail")
class AnnotatorList(AnnotatorView, generics.ListAPIView[Participant]):
    pass


class AnnotatorStatus(AnnotatorView):
    @extend_schema(summary="Include, exclude or withdraw", request=shapes.StatusChangeSerializer)
    def post(self, request: Request, campaign: int, pk: int) -> Response:
        person = self.get_object()
        standing.decide(person, user=request.user, **self.sent(shapes.StatusChangeSerializer))
        return self.answer(self.get_object())


class ItemView(CampaignView):
    serializer_class = shapes.CampaignItemSerializer

    def get_queryset(self) -> QuerySet[Item]:
        return labels.items_of(self.campaign, self.sent_label())

    def sent_label(self) -> str:
        field = ChoiceField(Label.Value.choices, allow_blank=True)
        return str(field.run_validation(self.request.query_params.get("label", "")))


@extend_schema(
    summary="List the items with their labels",
    parameters=[OpenApiParameter("label", enum=Label.Value.values)],
)
class ItemList(ItemView, generics.ListAPIView[Item]):
    pass


class ItemAdjudicate(ItemView):
    @extend_schema(summary="Rule on an item's label", request=shapes.RulingSerializer)
    def post(self, request: Request, campaign: int, pk: int) -> Response:
        """The value `undecided` takes a ruling back."""
        item = self.get_object()
        labels.adjudicate(item, user=request.user, **self.sent(shapes.RulingSerializer))
        return self.answer(labels.items_of(self.campaign).get(pk=pk))


class KnownItemView(CampaignView):
    serializer_class = shapes.KnownItemSerializer

    def get_queryset(self) -> QuerySet[Item]:
        return known_items.of(self.campaign)

    def perform_create(self, serializer: BaseSerializer[Item]) -> None:
        given = serializer.validated_data
        serializer.instance = known_items.save(self.campaign, serializer.instance, **given)

    perform_update = perform_create

    def perform_destroy(self, instance: Item) -> None:
        known_items.retire(instance)


@summaries(get="List the check and qualification items", post="Add one")
class KnownItemList(KnownItemView, generics.ListCreateAPIView[Item]):
    pass


@summaries(patch="Edit a check or qualification item, which gets a new id", delete="Remove one")
class KnownItemDetail(KnownItemView, generics.UpdateAPIView[Item], generics.DestroyAPIView[Item]):
    http_method_names = ("patch", "delete", "options")


class JudgmentImport(CampaignView):
    serializer_class = shapes.JudgmentFileSerializer

    @extend_schema(summary="Import judgments that were gathered elsewhere")
    def post(self, request: Request, campaign: int) -> Response:
        upload = self.sent(self.serializer_class)["file"]
        return self.answer(uploads.import_judgments(self.campaign, upload))


class CampaignExport(CampaignView):
    @extend_schema(
        summary="Download judgments, labels or pay, as .csv or .jsonl",
        responses={200: OpenApiTypes.BINARY},
    )
    def get(self, request: Request, campaign: int, name: str) -> StreamingHttpResponse:
        return exports.attachment(self.campaign, name)
