from functools import cached_property
from typing import Any

from rest_framework.generics import GenericAPIView
from rest_framework.serializers import Serializer

from mining.access import Role
from mining.models import Domain
from mining.services import overview


class DomainView(GenericAPIView[Any]):
    """An endpoint for analysts under domains/<slug>/."""

    role = Role.ANALYST

    @cached_property
    def domain(self) -> Domain:
        return overview.get_domain(self.kwargs["slug"])

    def query(self, shape: type[Serializer[Any]]) -> dict[str, Any]:
        """The query string as `shape` reads it, or a 400 that names the bad parameter."""
        serializer = shape(data=self.request.query_params)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)
