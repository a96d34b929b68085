"""What the labelling screen calls. The key in the path is the only credential."""

from django.db.models import BigIntegerField
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.models import Batch
from annotation.services import answering
from annotation.services.batches import Stage
from mining.access import PUBLIC
from mining.api.parsers import JSONParser
from mining.errors import InputError

MAX_BYTES = 4096
DAY = 86_400


class AnswerSerializer(serializers.Serializer[None]):
    id = serializers.IntegerField(
        min_value=1, max_value=BigIntegerField.MAX_BIGINT, help_text="As given in `items`."
    )
    answers = serializers.JSONField(
        allow_null=True, help_text='An option by question, such as {"match": "yes"}. Null skips.'
    )
    seconds = serializers.FloatField(required=False, min_value=0, max_value=DAY)


class OfferSerializer(serializers.Serializer[None]):
    id = serializers.IntegerField()
    category = serializers.CharField()
    text = serializers.CharField()
    key_point = serializers.CharField()


class SeenSerializer(OfferSerializer):
    answers = serializers.JSONField(allow_null=True, help_text="Null if it was skipped.")


class ProgressSerializer(serializers.Serializer[None]):
    stage = serializers.ChoiceField([stage.value for stage in Stage])
    reason = serializers.ChoiceField(Batch.Reason.choices, allow_null=True)
    exit = serializers.ChoiceField(Batch.Exit.values, allow_null=True)
    code = serializers.CharField(allow_null=True, help_text="Once a paid batch has ended.")
    done = serializers.IntegerField()
    size = serializers.IntegerField(help_text="The batch's, or less if fewer items remain.")
    earned = serializers.CharField(help_text="In the campaign's currency.")
    items = OfferSerializer(many=True, help_text=f"The next {answering.PREFETCH} at most.")


class ResumedSerializer(ProgressSerializer):
    history = SeenSerializer(many=True)


@extend_schema(tags=["annotating"], auth=[])
class BatchView(APIView):
    role = PUBLIC
    authentication_classes = ()
    parser_classes = (JSONParser,)


class Resume(BatchView):
    @extend_schema(summary="Start or resume a batch", request=None, responses=ResumedSerializer)
    def post(self, request: Request, key: str) -> Response:
        """`key` ends the address of the batch's page.

        Items come once consent, guidelines and qualification are done there. While `stage` is
        `waiting`, ask again later.
        """
        return Response(answering.resume(key))


class Answer(BatchView):
    @extend_schema(
        summary="Answer or skip an item, and get the next ones",
        request=AnswerSerializer,
        responses=ProgressSerializer,
    )
    def post(self, request: Request, key: str) -> Response:
        """The answer is on disk before the reply.

        The same answer sent again is stored once, a different one supersedes it, and one that
        comes after its lease has lapsed is still stored.
        """
        if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_BYTES:
            raise InputError(f"An answer is at most {MAX_BYTES} bytes.")
        answer = AnswerSerializer(data=request.data)
        answer.is_valid(raise_exception=True)
        given = answer.validated_data
        return Response(answering.submit(key, given["id"], given["answers"], given.get("seconds")))
