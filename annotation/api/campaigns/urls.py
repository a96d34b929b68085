from django.urls import include, path

from annotation.api.campaigns import invitations, views
from annotation.services.campaigns import MOVES

in_campaign = [
    path("", views.CampaignDetail.as_view()),
    *(path(f"{move}/", views.CampaignMove.as_view(move=move)) for move in MOVES),
    path("invitation/", invitations.Invitation.as_view()),
    path("extend/", views.CampaignExtend.as_view()),
    path("dashboard/", views.CampaignDashboard.as_view()),
    path("annotators/", views.AnnotatorList.as_view()),
    path("annotators/<int:pk>/status/", views.AnnotatorStatus.as_view()),
    path("items/", views.ItemList.as_view()),
    path("items/<int:pk>/adjudicate/", views.ItemAdjudicate.as_view()),
    path("known-items/", views.KnownItemList.as_view()),
    path("known-items/<int:pk>/", views.KnownItemDetail.as_view()),
    path("judgments/", views.JudgmentImport.as_view()),
    path("exports/<str:name>", views.CampaignExport.as_view()),
]

urlpatterns = [
    path("", views.CampaignList.as_view()),
    path("<int:campaign>/", include(in_campaign)),
]
