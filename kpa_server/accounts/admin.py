from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.contrib.auth.models import Group
from django.db.models import ManyToManyField, QuerySet
from django.forms import CheckboxSelectMultiple
from django.http import HttpRequest

from annotation.admin import ParticipantAdmin
from kpa_server.accounts.admin_erasing import erase
from kpa_server.accounts.forms import PasswordResetForm
from kpa_server.accounts.models import ApiToken, User

admin.site.site_header = admin.site.site_title = "kpa admin"
admin.site.unregister(Group)
# Erasing reaches into accounts, so the action is added from here.
ParticipantAdmin.actions = (erase,)  # type: ignore[misc]

DOMAINS: Any = ("Domains of an analyst", {"fields": ("limited", "domains")})


@admin.register(User)
class UserAdmin(DjangoUserAdmin):  # type: ignore[type-arg]
    """Admins cannot demote, deactivate or delete themselves, so one always remains."""

    list_display = ("username", "role", "sees", "is_active", "last_login")
    list_filter = ("role", "is_active", "limited")
    search_fields = ("username",)
    filter_horizontal = ()
    fieldsets = ((None, {"fields": ("username", "password", "role", "is_active")}), DOMAINS)
    add_fieldsets = ((None, {"fields": ("username", "role", "password1", "password2")}), DOMAINS)
    formfield_overrides = {ManyToManyField: {"widget": CheckboxSelectMultiple}}  # noqa: RUF012
    actions = (erase,)
    change_password_form = PasswordResetForm

    @admin.display(description="Domains")
    def sees(self, user: User) -> str:
        if not user.is_analyst:
            return ""
        return (", ".join(map(str, user.domains.all())) or "None") if user.is_limited else "All"

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("domains")

    def save_form(self, request: HttpRequest, form: Any, change: bool) -> Any:
        # Whoever ticks domains means a limit, also if they overlook its switch.
        if "limited" not in form.changed_data and form.cleaned_data["domains"]:
            form.instance.limited = True
        elif not form.instance.limited:
            form.cleaned_data["domains"] = ()
        return super().save_form(request, form, change)

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> tuple[str, ...]:
        return ("role", "is_active") if obj == request.user else ()

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return obj != request.user


@admin.register(ApiToken)
class ApiTokenAdmin(admin.ModelAdmin[ApiToken]):
    """Admins may see and revoke anyone's token, but only its owner can make one."""

    list_display = ("name", "user", "created", "last_used", "expires")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: ApiToken | None = None) -> bool:
        return False
