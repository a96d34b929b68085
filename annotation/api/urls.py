from django.urls import include, path

from annotation.api import work

urlpatterns = [
    path("domains/<str:slug>/models/", include("annotation.api.retraining.urls")),
    path("domains/<str:slug>/", include("annotation.api.editor.urls")),
    path("domains/<str:slug>/", include("annotation.api.statements")),
    path("domains/<str:slug>/evaluations/", include("annotation.api.evaluations")),
    path("campaigns/", include("annotation.api.campaigns.urls")),
    path("work/<slug:key>/answers/", work.Answer.as_view()),
    path("work/<slug:key>/", work.Resume.as_view(), name="batch-api"),
]
