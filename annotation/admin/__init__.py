"""A read-only look at campaigns. Changes go through their pages, which keep the audit trail."""

from django.contrib import admin

from annotation.admin import retraining
from annotation.models import Adjudication, Campaign, Consent, Participant, StatusChange
from mining.admin import DomainAdmin, ReadOnly

# The labels are this app's, so the actions that train on them are added from here.
DomainAdmin.actions = (*retraining.ACTIONS, *DomainAdmin.actions)  # type: ignore[assignment]


class ConsentInline(ReadOnly, admin.TabularInline[Consent, Campaign]):
    model = Consent


@admin.register(Campaign)
class CampaignAdmin(ReadOnly, admin.ModelAdmin[Campaign]):
    list_display = ("name", "task", "preset", "state", "sandbox", "launched")
    list_filter = ("state", "task", "domains")
    search_fields = ("name",)
    inlines = (ConsentInline,)


@admin.register(Participant)
class ParticipantAdmin(ReadOnly, admin.ModelAdmin[Participant]):
    list_display = ("pseudonym", "campaign", "source", "external_id", "status", "joined")
    list_filter = ("status", "source", "campaign")
    search_fields = ("pseudonym", "external_id")


@admin.register(StatusChange)
class StatusChangeAdmin(ReadOnly, admin.ModelAdmin[StatusChange]):
    list_display = ("participant", "status", "reason", "by", "automatic", "created")
    list_filter = ("automatic", "participant__campaign")
    list_select_related = ("participant", "by")


@admin.register(Adjudication)
class AdjudicationAdmin(ReadOnly, admin.ModelAdmin[Adjudication]):
    list_display = ("item", "value", "note", "by", "created")
    list_filter = ("item__campaign",)
    list_select_related = ("item", "by")
