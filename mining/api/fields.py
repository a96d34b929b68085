"""Fields that name another domain, or something in one. Each is fetched as a path's id is."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from mining.models import Domain, KeyPointSet
from mining.services import overview


class DomainField(serializers.SlugRelatedField[Domain]):
    queryset = Domain.objects.none()

    def __init__(self, **options: Any) -> None:
        super().__init__("slug", **options)

    def get_queryset(self) -> QuerySet[Domain]:
        return overview.domains_of(self.context["request"].user)

    def to_internal_value(self, data: Any) -> Domain:
        slug = serializers.CharField().run_validation(data)
        return overview.get_domain(self.context["request"].user, slug)


class KeyPointSetField(serializers.PrimaryKeyRelatedField[KeyPointSet]):
    queryset = KeyPointSet.objects.none()

    def get_queryset(self) -> QuerySet[KeyPointSet]:
        return overview.key_point_sets_of(self.context["request"].user)

    def to_internal_value(self, data: Any) -> KeyPointSet:
        pk = serializers.IntegerField().run_validation(data)
        return overview.get_key_point_set(self.context["request"].user, pk)
