from functools import cached_property
from typing import Any

from rest_framework.generics import GenericAPIView
from rest_framework.serializers import Serializer

from mining.access import Role
from mining.models import Domain
from mining.services import overview


class AnalystView(GenericAPIView[Any]):
    role = Role.ANALYST

    def sent(self, shape: type[Serializer[Any]]) -> dict[str, Any]:
        """The body as `shape` reads it, or a 400 that names the bad field."""
        return _valid(shape(data=self.request.data))

    def query(self, shape: type[Serializer[Any]]) -> dict[str, Any]:
        """The same for the query string."""
        return _valid(shape(data=self.request.query_params))


class DomainView(AnalystView):
    """An endpoint under domains/<slug>/."""

    @cached_property
    def domain(self) -> Domain:
        return overview.get_domain(self.kwargs["slug"])


def _valid(serializer: Serializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
