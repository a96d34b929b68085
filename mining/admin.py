"""A read-only look at the records. Changes go through the services, which keep their rules."""

from typing import Any, TypeVar

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from mining.admin_training import train
from mining.models import (
    Analysis,
    Bundle,
    Business,
    Domain,
    Import,
    Job,
    KeyPointSet,
    ModelVersion,
    SetEntry,
)
from mining.services import jobs

M = TypeVar("M", bound=Model)


class ReadOnly:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class InDomain(ReadOnly, admin.ModelAdmin[M]):
    def get_queryset(self, request: HttpRequest) -> QuerySet[M]:
        """A deleted domain's rows last until a worker has removed them."""
        return super().get_queryset(request).filter(domain__deleted=None)


@admin.register(Domain)
class DomainAdmin(ReadOnly, admin.ModelAdmin[Domain]):
    list_display = ("name", "sandbox", "bundle", "created")
    search_fields = ("name",)
    actions = (train,)
    readonly_fields = ("deleting",)

    def deleting(self, domain: Domain) -> str:
        """By the domain's own page, so that there is one account of what goes."""
        page = reverse("domain-delete", args=[domain.slug])
        return format_html('<a href="{}">Delete this domain…</a>', page)


@admin.register(Business)
class BusinessAdmin(InDomain[Business]):
    list_display = ("name", "key", "domain")
    list_filter = ("domain",)
    search_fields = ("name", "key")


@admin.register(Import)
class ImportAdmin(InDomain[Import]):
    list_display = ("__str__", "domain", "created")
    list_filter = ("domain",)


class SetEntryInline(ReadOnly, admin.TabularInline[SetEntry, KeyPointSet]):
    model = SetEntry


@admin.register(KeyPointSet)
class KeyPointSetAdmin(InDomain[KeyPointSet]):
    list_display = ("__str__", "source", "bundle", "created")
    list_filter = ("domain",)
    inlines = (SetEntryInline,)


@admin.register(Analysis)
class AnalysisAdmin(InDomain[Analysis]):
    list_display = ("__str__", "key_point_set", "bundle", "threshold", "reviews", "finished")
    list_filter = ("domain",)


@admin.register(Bundle)
class BundleAdmin(ReadOnly, admin.ModelAdmin[Bundle]):
    list_display = ("__str__", "created")
    # The admin would show it as a link, and no URL serves stored files.
    exclude = ("weights",)


@admin.register(ModelVersion)
class ModelVersionAdmin(InDomain[ModelVersion]):
    list_display = ("__str__", "domain", "trainer", "active", "sandbox", "created")
    list_filter = ("domain", "part", "active")
    exclude = ("held_out",)

    def view_on_site(self, version: ModelVersion) -> str:
        return reverse("model-detail", args=[version.domain.slug, version.pk])


@admin.register(Job)
class JobAdmin(InDomain[Job]):
    list_display = ("__str__", "status", "stage", "attempts", "user", "created", "finished")
    list_filter = ("status", "kind", "domain")
    actions = ("cancel",)

    @admin.action(description="Cancel selected jobs")
    def cancel(self, request: HttpRequest, queryset: QuerySet[Job]) -> None:
        for job in queryset:
            jobs.cancel(job)
