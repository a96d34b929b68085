from typing import Any

from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.serializers import Serializer, ValidationError

from mining.access import Role
from mining.models import Domain
from mining.services import overview


class StrictSerializer(Serializer[Any]):
    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # To ignore a misspelt option would start long work that nobody asked for.
        if unknown := sorted(self.initial_data.keys() - self.fields.keys()):
            message = f"There is no such field. Choose from: {', '.join(self.fields)}."
            raise ValidationError({ascii(name)[1:-1]: message for name in unknown})
        return attrs


class AnalystView(GenericAPIView[Any]):
    role = Role.ANALYST

    def sent(self, shape: type[Serializer[Any]]) -> dict[str, Any]:
        """The body as `shape` reads it, or a 400 that names the bad field."""
        return _valid(shape(data=self.request.data, context=self.get_serializer_context()))

    def query(self, shape: type[Serializer[Any]]) -> dict[str, Any]:
        """The same for the query string."""
        return _valid(shape(data=self.request.query_params, context=self.get_serializer_context()))


class DomainView(AnalystView):
    # Under domains/<slug>/. As a docstring, this would describe every endpoint in the schema.

    domain: Domain

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """Before any method runs, so that none can forget whose domain it is."""
        super().initial(request, *args, **kwargs)
        self.domain = overview.get_domain(request.user, kwargs["slug"])


def _valid(serializer: Serializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
