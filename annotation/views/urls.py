from django.urls import include, path

from annotation.views import joining, labelling

urlpatterns = [
    path("domains/<str:slug>/models/", include("annotation.views.retraining.urls")),
    path("domains/<str:slug>/", include("annotation.views.editor.urls")),
    path("domains/<str:slug>/", include("annotation.views.statements")),
    path("domains/<str:slug>/evaluations/", include("annotation.views.evaluations")),
    path("campaigns/", include("annotation.views.campaigns.urls")),
    path("work/", joining.work, name="work"),
    path("work/campaigns/<int:pk>/", joining.begin, name="work-begin"),
    path("work/<slug:key>/", labelling.batch_page, name="batch"),
    path("join/<slug:key>/", joining.join, name="join"),
    path("campaigns/<int:pk>/preview/", labelling.preview, name="campaign-preview"),
]
