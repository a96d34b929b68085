from django.urls import include, path

from annotation.views.campaigns import overview, results, setup

in_campaign = [
    path("", overview.campaign_detail, name="campaign-detail"),
    path("live/", overview.campaign_live, name="campaign-live"),
    path("drawing/", overview.campaign_drawing, name="campaign-drawing"),
    path("act/", overview.campaign_act, name="campaign-act"),
    path("settings/", setup.settings, name="campaign-settings"),
    path("invitation/", setup.invitation, name="campaign-invitation"),
    path("extend/", setup.extend, name="campaign-extend"),
    path("import/", setup.import_judgments, name="campaign-import"),
    path("checks/", setup.known_item_list, name="campaign-checks"),
    path("checks/new/", setup.known_item, name="campaign-check"),
    path("checks/<int:item>/", setup.known_item, name="campaign-check"),
    path("annotators/<int:participant>/", results.annotator, name="campaign-annotator"),
    path("labels/", results.label_list, name="campaign-labels"),
    path("pay/", results.pay_report, name="campaign-pay"),
    path("exports/<str:name>", results.download, name="campaign-download"),
]

urlpatterns = [
    path("", overview.campaign_list, name="campaign-list"),
    path("new/", overview.campaign_new, name="campaign-new"),
    path("<int:pk>/", include(in_campaign)),
]
